// gapsim-pattern NAME BYTES ROUNDS: one communication pattern, over and over, with no computation.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { neighbours = 4 };

static int rank;
static int ranks;
static int bytes;
static char* outgoing;
static char* incoming;

static char* block(char* buffer, int index) { return buffer + (size_t)index * (size_t)bytes; }

/// The four faces of a periodic 2-D grid, all at once.
static void halo(void) {
  int grid[2] = {0, 0};
  MPI_Dims_create(ranks, 2, grid);
  const int row = rank / grid[1];
  const int column = rank % grid[1];
  const int peers[neighbours] = {(rank + grid[1]) % ranks, (rank + ranks - grid[1]) % ranks,
                                 row * grid[1] + (column + 1) % grid[1],
                                 row * grid[1] + (column + grid[1] - 1) % grid[1]};
  MPI_Request requests[2 * neighbours];
  for (int face = 0; face < neighbours; ++face) {
    MPI_Irecv(block(incoming, face), bytes, MPI_BYTE, peers[face], face ^ 1, MPI_COMM_WORLD,
              &requests[face]);
  }
  for (int face = 0; face < neighbours; ++face) {
    MPI_Isend(block(outgoing, face), bytes, MPI_BYTE, peers[face], face, MPI_COMM_WORLD,
              &requests[neighbours + face]);
  }
  MPI_Waitall(2 * neighbours, requests, MPI_STATUSES_IGNORE);
}

/// A block to every other rank, one distance at a time.
static void transpose(void) {
  for (int distance = 1; distance < ranks; ++distance) {
    MPI_Sendrecv(outgoing, bytes, MPI_BYTE, (rank + distance) % ranks, 0, incoming, bytes, MPI_BYTE,
                 (rank + ranks - distance) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/// Everyone sends to rank 0 at once, and waits for the others.
static void incast(void) {
  if (rank == 0) {
    MPI_Request requests[ranks];
    for (int peer = 1; peer < ranks; ++peer) {
      MPI_Irecv(block(incoming, peer), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[peer]);
    }
    MPI_Waitall(ranks - 1, requests + 1, MPI_STATUSES_IGNORE);
  } else {
    MPI_Send(outgoing, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

/// Rank 0 hands two tasks a worker to whoever is free. A result is a quarter of its task.
static void workers(void) {
  enum { stop, task };
  MPI_Status status;
  if (rank != 0) {
    while (MPI_Recv(incoming, bytes, MPI_BYTE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status),
           status.MPI_TAG == task) {
      MPI_Send(outgoing, bytes / 4, MPI_BYTE, 0, task, MPI_COMM_WORLD);
    }
    return;
  }
  for (int worker = 1; worker < ranks; ++worker) {
    MPI_Send(outgoing, bytes, MPI_BYTE, worker, task, MPI_COMM_WORLD);
  }
  for (int result = 0; result < 2 * (ranks - 1); ++result) {
    MPI_Recv(incoming, bytes, MPI_BYTE, MPI_ANY_SOURCE, task, MPI_COMM_WORLD, &status);
    const int more = result < ranks - 1;
    MPI_Send(outgoing, more ? bytes : 0, MPI_BYTE, status.MPI_SOURCE, more ? task : stop,
             MPI_COMM_WORLD);
  }
}

static void bcast(void) { MPI_Bcast(outgoing, bytes, MPI_BYTE, 0, MPI_COMM_WORLD); }

static void reduce(void) {
  MPI_Reduce(outgoing, incoming, bytes / 8, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
}

static void allreduce(void) {
  MPI_Allreduce(outgoing, incoming, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void allgather(void) {
  MPI_Allgather(outgoing, bytes, MPI_BYTE, incoming, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static void alltoall(void) {
  MPI_Alltoall(outgoing, bytes, MPI_BYTE, incoming, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static const struct {
  const char* name;
  void (*round)(void);
} patterns[] = {{"halo", halo},           {"transpose", transpose}, {"incast", incast},
                {"workers", workers},     {"bcast", bcast},         {"reduce", reduce},
                {"allreduce", allreduce}, {"allgather", allgather}, {"alltoall", alltoall}};

/// Its pages are touched, so that the run does not pay for their first use.
static char* new_buffer(void) {
  const size_t size = (size_t)(ranks + neighbours) * (size_t)bytes + 1;
  char* buffer = malloc(size);
  if (buffer == NULL) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  } else {
    memset(buffer, 1, size);
  }
  return buffer;
}

int main(int argc, char** argv) {
  void (*round)(void) = NULL;
  for (size_t i = 0; argc == 4 && i < sizeof patterns / sizeof *patterns; ++i) {
    round = strcmp(argv[1], patterns[i].name) == 0 ? patterns[i].round : round;
  }
  if (round == NULL || (bytes = atoi(argv[2])) < 0) {
    fputs("usage: mpirun -np N gapsim-pattern NAME BYTES ROUNDS\nnames:", stderr);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; ++i) {
      fprintf(stderr, " %s", patterns[i].name);
    }
    fputs("\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  outgoing = new_buffer();
  incoming = new_buffer();
  for (int left = atoi(argv[3]); left > 0; --left) {
    round();
  }
  MPI_Finalize();
  return 0;
}
