/* Prints the processor time of a cheap MPI call, over a loop of the given number of calls. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Includes the kernel's work on writing a trace, and leaves out other programs' load. */
static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int turns = atoi(argv[1]) / 3;
  const int sent = 0;
  int received = 0;
  const double start = processor_seconds();
  for (int turn = 0; turn < turns; ++turn) {
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&sent, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  printf("ns_per_call %f\n", (processor_seconds() - start) * 1e9 / (3 * turns));
  return MPI_Finalize();
}
