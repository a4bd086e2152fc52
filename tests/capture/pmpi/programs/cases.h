/* Small MPI programs in one executable, which runs the one that its first argument names. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

extern int rank;
extern int ranks;
extern char** arguments; /* The executable, the case, and the case's own. */
extern int out[4096];
extern int in[4096];

void add_case(const char* name, void (*run)(void), int thread_level);
/* Keeps the processor busy. */
void compute(double seconds);

#define CASE_AT_LEVEL(name, level)                                                            \
  static void name(void);                                                                     \
  __attribute__((constructor)) static void add_##name(void) { add_case(#name, name, level); } \
  static void name(void)
#define CASE(name) CASE_AT_LEVEL(name, MPI_THREAD_SINGLE)

/* The program checks its own results, which capture must not change. */
#define CHECK(condition)                                                  \
  do {                                                                    \
    if (!(condition)) {                                                   \
      fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
      MPI_Abort(WORLD, 99);                                               \
    }                                                                     \
  } while (0)
