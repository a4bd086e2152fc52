/* A random valid MPI program. Every rank draws the same steps from the seed, and plays its part.
 * It writes what it did to expected-RANK: "call NAME" for each call, less tests and probes that may
 * fail, and "message DESTINATION BYTES" for each message that it sent. */
#include "cases.h"

enum { most_ranks = 8, most_ints = 40000, most_pending = 16, most_communicators = 6 };

static unsigned long long state;
static FILE* expected;
static int sent[most_ranks * most_ints];
static int received[most_pending + 1][most_ranks * most_ints];
static MPI_Request pending[most_pending];
static int pending_count;

/* Those of one step: its communicator, the caller's place in it, and a tag that no other has. */
static MPI_Comm comm;
static int me;
static int size;
static int tag;

#define CALL(name, ...) (fputs("call " #name "\n", expected), name(__VA_ARGS__))
#define REQUEST (&pending[pending_count++])
#define BUFFER received[pending_count]

static int draw(int choices) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)((state >> 33) % (unsigned)choices);
}

/* From empty to well beyond any eager limit. */
static int draw_count(void) { return draw(4) == 0 ? draw(most_ints) : draw(20); }

static void expect_message(int destination, int count) {
  MPI_Group group;
  MPI_Group world;
  int world_rank = 0;
  MPI_Comm_group(comm, &group);
  MPI_Comm_group(WORLD, &world);
  MPI_Group_translate_ranks(group, 1, &destination, world, &world_rank);
  MPI_Group_free(&group);
  MPI_Group_free(&world);
  fprintf(expected, "message %d %d\n", world_rank, count * (int)sizeof(int));
}

static void complete_pending(int way) {
  int indices[most_pending];
  int found = 0;
  if (way == 0) {
    CALL(MPI_Waitall, pending_count, pending, MPI_STATUSES_IGNORE);
  }
  while (way == 1 && !found) {
    MPI_Testall(pending_count, pending, &found, MPI_STATUSES_IGNORE);
  }
  for (int left = way < 2 ? 0 : pending_count; left > 0; left -= found) {
    found = 1;
    if (way == 2) {
      CALL(MPI_Wait, &pending[left - 1], MPI_STATUS_IGNORE);
    } else if (way == 3) {
      CALL(MPI_Waitany, pending_count, pending, indices, MPI_STATUS_IGNORE);
    } else if (way == 4) {
      CALL(MPI_Waitsome, pending_count, pending, &found, indices, MPI_STATUSES_IGNORE);
    } else {
      MPI_Testany(pending_count, pending, indices, &found, MPI_STATUS_IGNORE);
    }
  }
  pending_count = 0;
}

static void send_one(int way, int destination, int count) {
  MPI_Request persistent;
  expect_message(destination, count);
  if (way == 0) {
    CALL(MPI_Send, sent, count, MPI_INT, destination, tag, comm);
  } else if (way == 1) {
    CALL(MPI_Ssend, sent, count, MPI_INT, destination, tag, comm);
  } else if (way == 2) {
    CALL(MPI_Isend, sent, count, MPI_INT, destination, tag, comm, REQUEST);
  } else if (way == 3) {
    CALL(MPI_Issend, sent, count, MPI_INT, destination, tag, comm, REQUEST);
  } else {
    CALL(MPI_Send_init, sent, count, MPI_INT, destination, tag, comm, &persistent);
    CALL(MPI_Start, &persistent);
    CALL(MPI_Wait, &persistent, MPI_STATUS_IGNORE);
    CALL(MPI_Request_free, &persistent);
  }
}

static void receive_one(int way, int source) {
  int* const buffer = BUFFER;
  MPI_Message message;
  if (way == 0) {
    CALL(MPI_Irecv, buffer, most_ints, MPI_INT, source, tag, comm, REQUEST);
  } else if (way == 1) {
    CALL(MPI_Mprobe, source, tag, comm, &message, MPI_STATUS_IGNORE);
    CALL(MPI_Mrecv, buffer, most_ints, MPI_INT, &message, MPI_STATUS_IGNORE);
  } else {
    for (int found = way == 2; !found;) {
      MPI_Iprobe(source, tag, comm, &found, MPI_STATUS_IGNORE);
    }
    CALL(MPI_Recv, buffer, most_ints, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE);
  }
}

static void message(void) {
  const int source = draw(most_ranks) % size;
  const int destination = draw(most_ranks) % size;
  const int count = draw_count();
  const int sending = draw(5);
  const int receiving = draw(4);
  const int wildcard = draw(2);
  if (source != destination && me == source) {
    send_one(sending, destination, count);
  } else if (source != destination && me == destination) {
    receive_one(receiving, wildcard ? MPI_ANY_SOURCE : source);
  }
}

static void shift(void) {
  const int count = draw_count();
  const int wraps = draw(2);
  const int above = me + 1 < size || wraps ? (me + 1) % size : MPI_PROC_NULL;
  const int below = me > 0 || wraps ? (me + size - 1) % size : MPI_PROC_NULL;
  if (above != MPI_PROC_NULL) {
    expect_message(above, count);
  }
  CALL(MPI_Sendrecv, sent, count, MPI_INT, above, tag, BUFFER, count, MPI_INT, below, tag, comm,
       MPI_STATUS_IGNORE);
}

static void collective(void) {
  const int kind = draw(12);
  const int root = draw(most_ranks) % size;
  const int count = draw_count();
  int* const into = BUFFER;
  int counts[most_ranks];
  int own[most_ranks];
  int offsets[most_ranks];
  for (int i = 0; i < most_ranks; ++i) {
    counts[i] = draw(50);
    offsets[i] = 50 * i;
  }
  for (int i = 0; i < most_ranks; ++i) {
    own[i] = counts[me];
  }
  /* clang-format off */
  switch (kind) {
    case 0: CALL(MPI_Barrier, comm); break;
    case 1: CALL(MPI_Bcast, into, count, MPI_INT, root, comm); break;
    case 2: CALL(MPI_Reduce, sent, into, count, MPI_INT, MPI_SUM, root, comm); break;
    case 3: CALL(MPI_Allreduce, MPI_IN_PLACE, into, count, MPI_INT, MPI_MAX, comm); break;
    case 4: CALL(MPI_Scatter, sent, count, MPI_INT, into, count, MPI_INT, root, comm); break;
    case 5: CALL(MPI_Gatherv, sent, *own, MPI_INT, into, counts, offsets, MPI_INT, root, comm); break;
    case 6: CALL(MPI_Allgatherv, sent, *own, MPI_INT, into, counts, offsets, MPI_INT, comm); break;
    case 7: CALL(MPI_Alltoallv, sent, counts, offsets, MPI_INT, into, own, offsets, MPI_INT, comm); break;
    case 8: CALL(MPI_Reduce_scatter, sent, into, counts, MPI_INT, MPI_SUM, comm); break;
    case 9: CALL(MPI_Scan, sent, into, count, MPI_INT, MPI_SUM, comm); break;
    case 10: CALL(MPI_Iallreduce, sent, into, count, MPI_INT, MPI_SUM, comm, REQUEST); break;
    default: CALL(MPI_Ialltoall, sent, count, MPI_INT, into, count, MPI_INT, comm, REQUEST);
  }
  /* clang-format on */
}

static void make_communicator(MPI_Comm* made) {
  const int colours = draw(256);
  const int direction = draw(3) - 1;
  if (draw(3) == 0) {
    CALL(MPI_Comm_dup, comm, made);
  } else {
    CALL(MPI_Comm_split, comm, (colours >> me) & 1, direction * me, made);
  }
}

/* Arguments: the seed and the number of steps. */
CASE(random_program) {
  char name[32];
  snprintf(name, sizeof name, "expected-%d", rank);
  expected = fopen(name, "w");
  state = strtoull(arguments[2], NULL, 10);
  MPI_Comm communicators[most_communicators] = {WORLD};
  int made = 1;
  for (tag = 0; tag < atoi(arguments[3]); ++tag) {
    comm = communicators[draw(made)];
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &size);
    const int kind = draw(20);
    if (kind == 0 && made < most_communicators) {
      make_communicator(&communicators[made++]);
    } else if (kind < 11) {
      message();
    } else if (kind < 14) {
      shift();
    } else {
      collective();
    }
    const int way = draw(6);
    if (draw(8) == 0 || tag % most_pending == 0) {
      complete_pending(way);
    }
  }
  complete_pending(0);
  fclose(expected);
}
