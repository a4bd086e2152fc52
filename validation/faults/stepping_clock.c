/* Preloaded into a rank, it gives it a clock of its own, which SIGUSR2 sets 20 ms forward, as a
 * time daemon might. The tracer must not find the time-stamp counter, which cannot be set. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t steps;

static void step(int signal_number) {
  (void)signal_number;
  ++steps;
}

__attribute__((constructor)) static void listen_for_steps(void) { signal(SIGUSR2, step); }

int clock_gettime(clockid_t clock, struct timespec* time) {
  const long status = syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_MONOTONIC) {
    time->tv_nsec += steps * 20000000L;
    time->tv_sec += 1 + time->tv_nsec / 1000000000;
    time->tv_nsec %= 1000000000;
  }
  return (int)status;
}

FILE* fopen64(const char* path, const char* mode) {
  return strstr(path, "current_clocksource") == NULL ? fopen(path, mode) : NULL;
}
