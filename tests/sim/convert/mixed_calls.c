/* Messages of many kinds, for two tracers to record. Needs 4 ranks. */
#include <mpi.h>

int main(int argc, char** argv) {
  static double out[4096];
  static double in[4096];
  int rank = 0;
  int size = 0;
  MPI_Request requests[2];
  MPI_Status status;
  MPI_Comm half;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;

  if (rank % 2 == 0) {
    MPI_Send(out, 100 + rank, MPI_DOUBLE, next, 1, MPI_COMM_WORLD);
    MPI_Ssend(out, 3, MPI_INT, next, 2, MPI_COMM_WORLD);
  } else {
    MPI_Recv(in, 4096, MPI_DOUBLE, previous, 1, MPI_COMM_WORLD, &status);
    MPI_Recv(in, 3, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &status);
  }
  MPI_Irecv(in, 2000, MPI_DOUBLE, previous, 3, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 2000, MPI_DOUBLE, next, 3, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Irecv(in, 7, MPI_DOUBLE, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 7, MPI_DOUBLE, previous, 4, MPI_COMM_WORLD, &requests[1]);
  MPI_Wait(&requests[1], &status);
  for (int done = 0; !done;) {
    MPI_Test(&requests[0], &done, &status);
  }
  MPI_Sendrecv(out, 5, MPI_INT, next, 5, in, 5, MPI_INT, previous, 5, MPI_COMM_WORLD, &status);

  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  MPI_Comm_rank(half, &rank);
  MPI_Isend(out, 9, MPI_INT, 1 - rank, 6, half, &requests[0]);
  MPI_Recv(in, 9, MPI_INT, 1 - rank, 6, half, &status);
  MPI_Wait(&requests[0], &status);
  MPI_Bcast(out, 11, MPI_DOUBLE, 1, half);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Bcast(out, 12, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  MPI_Reduce(out, in, 13, MPI_DOUBLE, MPI_SUM, 1, MPI_COMM_WORLD);
  MPI_Allreduce(out, in, 14, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Gather(out, 15, MPI_DOUBLE, in, 15, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  MPI_Scatter(out, 16, MPI_DOUBLE, in, 16, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  MPI_Allgather(out, 17, MPI_DOUBLE, in, 17, MPI_DOUBLE, MPI_COMM_WORLD);
  MPI_Alltoall(out, 18, MPI_DOUBLE, in, 18, MPI_DOUBLE, MPI_COMM_WORLD);
  MPI_Scan(out, in, 19, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int counts[] = {1, 2, 3, 4};
  const int places[] = {0, 10, 20, 30};
  MPI_Gatherv(out, rank + 1, MPI_INT, in, counts, places, MPI_INT, 1, MPI_COMM_WORLD);
  MPI_Scatterv(out, counts, places, MPI_INT, in, rank + 1, MPI_INT, 1, MPI_COMM_WORLD);
  MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, places, MPI_INT, MPI_COMM_WORLD);
  MPI_Comm_free(&half);
  return MPI_Finalize();
}
