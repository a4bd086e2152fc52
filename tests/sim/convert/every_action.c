/* Run on three ranks under SimGrid's tracer, it writes every action that the tracer has. */
#include <mpi.h>

int main(int argc, char** argv) {
  double out[64] = {0};
  double in[64];
  int counts[] = {1, 2, 3};
  int offsets[] = {0, 8, 16};
  int rank;
  MPI_Request requests[2];
  MPI_Comm world;
  MPI_Init(&argc, &argv);
  world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  const int next = (rank + 1) % 3;
  const int previous = (rank + 2) % 3;
  const int own[] = {rank + 1, rank + 1, rank + 1};

  MPI_Irecv(in, 9, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, requests);
  MPI_Ssend(out, 5, MPI_INT, next, 7, world);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Irecv(in, 3, MPI_SHORT, previous, 1, world, requests);
  MPI_Isend(out, 3, MPI_SHORT, next, 1, world, requests + 1);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Sendrecv(out, 2, MPI_FLOAT, next, 0, in, 2, MPI_FLOAT, previous, 0, world, MPI_STATUS_IGNORE);
  MPI_Ibarrier(world, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Bcast(out, 4, MPI_DOUBLE, 2, world);
  MPI_Reduce(out, in, 4, MPI_INT, MPI_SUM, 1, world);
  MPI_Allreduce(out, in, 2, MPI_DOUBLE, MPI_SUM, world);
  MPI_Scan(out, in, 3, MPI_INT, MPI_SUM, world);
  MPI_Gather(out, 5, MPI_INT, in, rank == 2 ? 5 : 0, MPI_INT, 2, world);
  MPI_Scatter(out, rank == 1 ? 6 : 0, MPI_INT, in, 6, MPI_INT, 1, world);
  MPI_Allgather(out, 2, MPI_DOUBLE, in, 2, MPI_DOUBLE, world);
  MPI_Alltoall(out, 0, MPI_INT, in, 0, MPI_INT, world);
  MPI_Gatherv(out, rank + 1, MPI_INT, in, counts, offsets, MPI_INT, 0, world);
  MPI_Scatterv(out, counts, offsets, MPI_INT, in, rank + 1, MPI_INT, 2, world);
  MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, offsets, MPI_INT, world);
  MPI_Alltoallv(out, counts, offsets, MPI_INT, in, own, offsets, MPI_INT, world);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, world);
  MPI_Finalize();
  return 0;
}
