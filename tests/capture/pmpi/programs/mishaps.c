#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

static void barriers(int count) {
  for (int i = 0; i < count; ++i) {
    MPI_Barrier(WORLD);
  }
}

CASE(forks) {
  barriers(2);
  const pid_t child = fork();
  if (child == 0) {
    exit(0);
  }
  waitpid(child, NULL, 0);
  barriers(2);
}

static int say_farewell(MPI_Comm comm, int key, void* value, void* state) {
  return MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
}

/* Rank 1 cannot reach MPI_Finalize until rank 0 is inside it. */
CASE(message_from_finalize) {
  int key = 0;
  if (rank == 0) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_farewell, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  } else {
    MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

/* After the given number of calls, rank 0 ends the job in the given way. Rank 1 hangs. */
CASE(dies) {
  MPI_Request request;
  MPI_Irecv(in, 9, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &request);
  MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < atoi(arguments[3]); ++i) {
    MPI_Barrier(MPI_COMM_SELF);
  }
  barriers(1);
  if (rank == 1) {
    MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  } else if (strcmp(arguments[2], "abort") == 0) {
    MPI_Abort(WORLD, 7);
  } else {
    raise(SIGKILL);
  }
}

/* A limit on the size of files stands in for a disk that fills. */
CASE(fills_disk) {
  const struct rlimit limit = {20000, 20000};
  CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
  for (int i = 0; i < 200000; ++i) {
    MPI_Barrier(MPI_COMM_SELF);
  }
  MPI_Allreduce(&rank, in, 1, MPI_INT, MPI_SUM, WORLD);
  if (rank == 0) {
    printf("sum %d\n", in[0]);
  }
}
