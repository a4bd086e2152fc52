/* Preloaded into one rank, it stands in for a node whose clock is 5 s ahead and 50 ppm fast.
 * It also hides the kernel's clock source, as the time-stamp counter cannot be skewed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

int clock_gettime(clockid_t clock, struct timespec* time) {
  static int (*real)(clockid_t, struct timespec*);
  static long long start;
  if (real == NULL) {
    real = dlsym(RTLD_NEXT, "clock_gettime");
  }
  const int result = real(clock, time);
  if (clock == CLOCK_MONOTONIC) {
    long long now = time->tv_sec * 1000000000LL + time->tv_nsec;
    start = start == 0 ? now : start;
    now += 5000000000LL + (now - start) / 20000;
    *time = (struct timespec){now / 1000000000, now % 1000000000};
  }
  return result;
}

int gethostname(char* name, size_t size) { return snprintf(name, size, "skewed") < 0; }

FILE* fopen64(const char* path, const char* mode) {
  FILE* (*real)(const char*, const char*) = dlsym(RTLD_NEXT, "fopen64");
  return real(strstr(path, "current_clocksource") != NULL ? "/dev/null" : path, mode);
}
