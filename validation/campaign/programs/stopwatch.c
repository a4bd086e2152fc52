// Preloaded into a run without capture, it appends each rank's return from MPI_Init and entry into
// MPI_Finalize to the file $GAPSIM_STOPWATCH. The ranks must share a kernel, and so a clock.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double start;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/// Ranks that share cores leave MPI_Init tens of milliseconds apart.
static void start_together(void) {
  PMPI_Barrier(MPI_COMM_WORLD);
  start = now();
}

int MPI_Init(int* argc, char*** argv) {
  const int status = PMPI_Init(argc, argv);
  start_together();
  return status;
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const int status = PMPI_Init_thread(argc, argv, required, provided);
  start_together();
  return status;
}

int MPI_Finalize(void) {
  const double end = now();
  const int status = PMPI_Finalize();
  const char* path = getenv("GAPSIM_STOPWATCH");
  FILE* file = path == NULL ? NULL : fopen(path, "a");
  if (file != NULL) {
    fprintf(file, "%.9f %.9f\n", start, end);
    fclose(file);
  }
  return status;
}
