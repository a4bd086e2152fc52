#include <pthread.h>
#include <sys/mman.h>

#include "cases.h"

#define IGNORE MPI_STATUS_IGNORE

/* ring.F90 makes the same calls. */
CASE(ring) {
  MPI_Request request;
  int sum = rank;
  int tested[3];
  MPI_Request three[3];
  MPI_Irecv(in, 10, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
  MPI_Send(out, 5, MPI_INT, (rank + 1) % ranks, 7, WORLD);
  MPI_Wait(&request, IGNORE);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD);
  for (int i = 0; i < 3; ++i) {
    MPI_Irecv(&in[i], 1, MPI_INT, (rank + ranks - 1) % ranks, i + 1, WORLD, &three[i]);
  }
  for (int i = 0; i < 3; ++i) {
    MPI_Send(out, 1, MPI_INT, (rank + 1) % ranks, i + 1, WORLD);
  }
  int seen[3] = {0, 0, 0};
  for (int done = 0, count = 0; done < 3; done += count) {
    MPI_Testsome(3, three, &count, tested, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; ++i) {
      ++seen[tested[i]];
    }
  }
  MPI_Barrier(WORLD);
  if (rank == 0) {
    printf("sum %d seen %d %d %d\n", sum, seen[0], seen[1], seen[2]);
  }
}

CASE(wildcards) {
  MPI_Request request;
  if (rank == 1) {
    MPI_Send(out, 10, MPI_INT, 0, 42, WORLD);
    MPI_Send(out, 3, MPI_INT, 0, 43, WORLD);
    MPI_Send(out, 10, MPI_INT, 0, 44, WORLD);
    return;
  }
  MPI_Recv(in, 1000, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
  MPI_Irecv(in, 1000, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Irecv(in, 1000, MPI_INT, 1, 44, WORLD, &request);
  MPI_Wait(&request, IGNORE);
}

CASE(many_isends) {
  const int count = atoi(arguments[2]);
  MPI_Request* requests = calloc(count, sizeof *requests);
  for (int i = 0; i < count; ++i) {
    if (rank == 0) {
      MPI_Isend(out, 1, MPI_INT, 1, 0, WORLD, &requests[i]);
    } else {
      MPI_Irecv(in, 1, MPI_INT, 0, 0, WORLD, &requests[i]);
    }
  }
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  free(requests);
}

CASE(partial_waits) {
  MPI_Request requests[3];
  for (int i = 0; i < 3; ++i) {
    if (rank == 0) {
      MPI_Irecv(&in[i], 1, MPI_INT, 1, i, WORLD, &requests[i]);
    } else if (i < 2) {
      MPI_Send(out, 1, MPI_INT, 0, i, WORLD);
    }
  }
  if (rank == 1) { /* The third message comes only after the first two have been waited for. */
    MPI_Recv(in, 1, MPI_INT, 0, 9, WORLD, IGNORE);
    MPI_Send(out, 1, MPI_INT, 0, 2, WORLD);
    return;
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Send(out, 1, MPI_INT, 1, 9, WORLD);
  MPI_Waitall(2, &requests[1], MPI_STATUSES_IGNORE);
  MPI_Waitall(2, &requests[1], MPI_STATUSES_IGNORE);
}

CASE(request_forms) {
  MPI_Request requests[2];
  MPI_Message message;
  MPI_Status status;
  int flag = 0;
  const int peer = 1 - rank;

  MPI_Recv_init(in, 8, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, &requests[0]);
  MPI_Ssend_init(out, 2, MPI_INT, peer, 1, WORLD, &requests[1]);
  MPI_Startall(2, requests);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Wait(&requests[0], IGNORE);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Irecv(in, 1, MPI_INT, peer, 2, WORLD, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag);

  MPI_Isend(out, 3, MPI_INT, peer, 3, WORLD, &requests[0]);
  MPI_Request_free(&requests[0]);
  MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, IGNORE);
  MPI_Mprobe(peer, 3, WORLD, &message, IGNORE);
  MPI_Imrecv(in, 8, MPI_INT, &message, &requests[0]);
  for (flag = 0; !flag;) {
    MPI_Request_get_status(requests[0], &flag, IGNORE);
  }
  MPI_Wait(&requests[0], IGNORE);

  static char room[1024];
  void* detached = NULL;
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(out, 4, MPI_INT, peer, 4, WORLD);
  for (flag = 0; !flag;) {
    MPI_Improbe(peer, MPI_ANY_TAG, WORLD, &flag, &message, IGNORE);
  }
  MPI_Mrecv(in, 8, MPI_INT, &message, IGNORE);
  MPI_Buffer_detach(&detached, &flag);

  MPI_Pcontrol(2);
  MPI_Sendrecv_replace(in, 5, MPI_INT, peer, 5, MPI_ANY_SOURCE, 5, WORLD, IGNORE);
}

CASE(failing_calls) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  CHECK(MPI_Send(out, 1, MPI_INT, 77, 0, WORLD) != MPI_SUCCESS);
  CHECK(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD) != MPI_SUCCESS);
  CHECK(MPI_Bcast(out, 1, MPI_INT, 77, WORLD) != MPI_SUCCESS);
  CHECK(MPI_Barrier(MPI_COMM_NULL) != MPI_SUCCESS);
}

CASE(strided) {
  MPI_Datatype column;
  MPI_Type_vector(10, 1, 100, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_Sendrecv(out, 2, column, 1 - rank, 0, in, 20, MPI_INT, 1 - rank, 0, WORLD, IGNORE);
  MPI_Type_free(&column);
}

/* One small file, mapped end to end, stands in for gigabytes of memory. */
static void* aliased_memory(size_t size) {
  const size_t piece = 4 << 20;
  FILE* file = tmpfile();
  CHECK(fseek(file, (long)piece, SEEK_SET) == 0 && fputc(0, file) == 0 && fflush(file) == 0);
  char* memory = mmap(NULL, size + piece, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (size_t at = 0; at < size; at += piece) {
    CHECK(mmap(memory + at, piece, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fileno(file),
               0) != MAP_FAILED);
  }
  return memory;
}

CASE(huge) {
  const int count = 300000000;
  void* memory = aliased_memory(count * sizeof(double));
  if (rank == 0) {
    MPI_Send(memory, count, MPI_DOUBLE, 1, 0, WORLD);
  } else {
    MPI_Recv(memory, count, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
  }
}

CASE(failed_probes) {
  int flag = 0;
  for (int i = 0; i < 1000000; ++i) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, IGNORE);
  }
}

CASE(work_between_polls) {
  int flag = 0;
  for (int i = 0; i < 500; ++i) {
    compute(100e-6);
    MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, IGNORE);
  }
}

CASE(test_loop) {
  MPI_Request request;
  if (rank == 0) {
    compute(0.001);
    MPI_Send(out, 4000, MPI_INT, 1, 0, WORLD);
    return;
  }
  MPI_Irecv(in, 4000, MPI_INT, 0, 0, WORLD, &request);
  for (int done = 0; !done;) {
    MPI_Test(&request, &done, IGNORE);
  }
}

CASE(head_to_head) {
  MPI_Send(out, 16, MPI_INT, 1 - rank, 0, WORLD);
  MPI_Recv(in, 16, MPI_INT, 1 - rank, 0, WORLD, IGNORE);
}

CASE(ping_pong) {
  for (int turn = 0; turn < 2 * atoi(arguments[2]); ++turn) {
    if (turn % 2 == rank) {
      MPI_Send(out, 1, MPI_INT, 1 - rank, 0, WORLD);
    } else {
      MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
    }
    compute(arguments[3] == NULL ? 0 : atof(arguments[3]));
  }
}

static void in_threads(int count, void* (*run)(void*)) {
  pthread_t threads[4];
  int numbers[4] = {0, 1, 2, 3};
  for (int i = 0; i < count; ++i) {
    pthread_create(&threads[i], NULL, run, &numbers[i]);
  }
  for (int i = 0; i < count; ++i) {
    pthread_join(threads[i], NULL);
  }
}

/* Thread t sends t + 1 integers with tag t, up the ring if t is even and down it otherwise. */
static void* exchange(void* number) {
  const int thread = *(int*)number;
  const int step = thread % 2 == 0 ? 1 : ranks - 1;
  int received[4];
  for (int turn = 0; turn < 25; ++turn) {
    MPI_Request requests[2];
    int indices[2];
    MPI_Isend(out, thread + 1, MPI_INT, (rank + step) % ranks, thread, WORLD, &requests[0]);
    MPI_Irecv(received, 4, MPI_INT, MPI_ANY_SOURCE, thread, WORLD, &requests[1]);
    for (int done = 0, count = 0; done < 2; done += count) {
      MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
      sched_yield();
    }
  }
  return NULL;
}

CASE_AT_LEVEL(threads, MPI_THREAD_MULTIPLE) { in_threads(4, exchange); }

/* In any one order of its two blocking calls, a rank would wait for ever. */
static void* receive_or_send(void* number) {
  if (*(int*)number == 0) {
    MPI_Recv(in, 9, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
  } else {
    compute(0.05);
    MPI_Ssend(out, 1, MPI_INT, 1 - rank, 0, WORLD);
  }
  return NULL;
}

CASE_AT_LEVEL(blocking_threads, MPI_THREAD_MULTIPLE) { in_threads(2, receive_or_send); }
