/* Collectives, communicators, windows and files. */
#include "cases.h"

#define IGNORE MPI_STATUS_IGNORE

static void keep_first(void* from, void* into, int* count, MPI_Datatype* type) {
  (void)type;
  for (int i = 0; i < *count; ++i) {
    ((int*)into)[i] = ((int*)from)[i];
  }
}

/* For 3 ranks. Arguments that mean nothing at a rank are null there. */
CASE(collectives) {
  const int counts[3] = {1, 2, 3};
  const int own[3] = {rank + 1, rank + 1, rank + 1};
  const int offsets[3] = {0, 16, 32};
  const MPI_Datatype types[3] = {MPI_CHAR, MPI_SHORT, MPI_INT};
  const MPI_Datatype own_types[3] = {types[rank], types[rank], types[rank]};
  const MPI_Datatype none = MPI_DATATYPE_NULL;
  MPI_Request request;
  MPI_Op ordered;
  MPI_Op_create(keep_first, 0, &ordered);

  MPI_Bcast(out, 3, MPI_INT, 1, WORLD);
  if (rank == 0) {
    MPI_Gather(MPI_IN_PLACE, 0, none, in, 2, MPI_INT, 0, WORLD);
    MPI_Gatherv(MPI_IN_PLACE, 0, none, in, counts, offsets, MPI_INT, 0, WORLD);
    MPI_Scatter(out, 2, MPI_INT, MPI_IN_PLACE, 0, none, 0, WORLD);
    MPI_Scatterv(out, counts, offsets, MPI_INT, in, 1, MPI_INT, 0, WORLD);
  } else {
    MPI_Gather(out, 2, MPI_INT, NULL, 0, none, 0, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_INT, NULL, NULL, NULL, none, 0, WORLD);
    MPI_Scatter(NULL, 0, none, in, 2, MPI_INT, 0, WORLD);
    MPI_Scatterv(NULL, NULL, NULL, none, in, rank + 1, MPI_INT, 0, WORLD);
  }
  in[5 * rank] = rank;
  MPI_Allgather(MPI_IN_PLACE, 0, none, in, 5, MPI_INT, WORLD);
  CHECK(in[10] == 2);
  MPI_Allgatherv(MPI_IN_PLACE, 0, none, in, counts, offsets, MPI_INT, WORLD);
  MPI_Alltoall(out, 2, MPI_DOUBLE, in, 2, MPI_DOUBLE, WORLD);
  MPI_Alltoallv(out, counts, offsets, MPI_INT, in, own, offsets, MPI_INT, WORLD);
  MPI_Alltoallw(out, counts, offsets, types, in, own, offsets, own_types, WORLD);
  MPI_Reduce(out, in, 4, MPI_INT, ordered, 2, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_MAX, WORLD);
  MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
  MPI_Exscan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
  MPI_Ialltoallv(out, counts, offsets, MPI_INT, in, own, offsets, MPI_INT, WORLD, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Op_free(&ordered);
}

CASE(overlap) {
  MPI_Request request;
  MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD, &request);
  compute(0.4);
  MPI_Wait(&request, IGNORE);
}

CASE(reversed_split) {
  MPI_Comm half;
  MPI_Comm_split(WORLD, rank % 2, -rank, &half);
  if (rank == 2) {
    MPI_Send(out, 4000, MPI_INT, 1, 0, half);
  } else if (rank == 0) {
    MPI_Recv(in, 4000, MPI_INT, 0, 0, half, IGNORE);
  }
  MPI_Barrier(half);
  MPI_Comm_free(&half);
}

CASE(intercommunicator) {
  MPI_Comm half;
  MPI_Comm link;
  MPI_Comm merged;
  MPI_Comm_split(WORLD, rank / 2, rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 5, &link);
  MPI_Sendrecv(out, 1, MPI_INT, 1 - rank % 2, 0, in, 1, MPI_INT, MPI_ANY_SOURCE, 0, link, IGNORE);
  MPI_Bcast(out, 2, MPI_INT, rank < 2 ? 1 : rank == 3 ? MPI_ROOT : MPI_PROC_NULL, link);
  MPI_Intercomm_merge(link, rank < 2, &merged);
  MPI_Bcast(out, 3, MPI_INT, 0, merged);
}

/* Parents and children run the same case. */
CASE(spawn) {
  MPI_Comm link;
  MPI_Comm merged;
  MPI_Comm_get_parent(&link);
  const int is_child = link != MPI_COMM_NULL;
  if (!is_child) {
    MPI_Comm_spawn(arguments[0], &arguments[1], 3, MPI_INFO_NULL, 0, WORLD, &link,
                   MPI_ERRCODES_IGNORE);
    out[2000] = 7;
  } else {
    MPI_Barrier(WORLD);
  }
  MPI_Scatter(out, 1000, MPI_INT, in, 1000, MPI_INT, is_child ? 0 : MPI_ROOT, link);
  MPI_Gather(in, 1000, MPI_INT, &in[1000], 1000, MPI_INT, is_child ? 0 : MPI_ROOT, link);
  CHECK(is_child || in[3000] == 7);
  MPI_Intercomm_merge(link, is_child, &merged);
  MPI_Bcast(out, 1, MPI_INT, 3, merged);
  MPI_Comm_free(&merged);
  MPI_Comm_disconnect(&link);
}

/* For 3 ranks. */
CASE(topologies) {
  const int open = 0;
  int below = 0;
  int above = 0;
  MPI_Comm line;
  MPI_Comm copy;
  MPI_Comm graph;
  MPI_Request request;
  MPI_Cart_create(WORLD, 1, &ranks, &open, 1, &line);
  MPI_Cart_shift(line, 0, 1, &below, &above);
  MPI_Sendrecv(out, 2, MPI_INT, above, 1, in, 2, MPI_INT, below, 1, line, IGNORE);
  MPI_Sendrecv(out, 3, MPI_INT, below, 2, in, 3, MPI_INT, above, 2, line, IGNORE);
  MPI_Comm_idup(line, &copy, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Neighbor_allgather(out, 2, MPI_INT, in, 2, MPI_INT, copy);

  const int source = (rank + 2) % 3;
  const int destination = (rank + 1) % 3;
  const int count = 5;
  const int one = 1;
  MPI_Dist_graph_create_adjacent(WORLD, 1, &source, &one, 1, &destination, &one, MPI_INFO_NULL, 0,
                                 &graph);
  MPI_Neighbor_alltoallv(out, &count, &open, MPI_INT, in, &count, &open, MPI_INT, graph);
}

CASE(one_sided) {
  int* memory = NULL;
  int done = 0;
  const int peer = 1 - rank;
  MPI_Win window;
  MPI_Group all;
  MPI_Group other;
  MPI_Request request;
  MPI_Win_allocate(4096, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
  out[0] = rank + 10;
  MPI_Win_fence(0, window);
  MPI_Put(out, 4, MPI_INT, peer, 0, 4, MPI_INT, window);
  MPI_Win_fence(0, window);
  CHECK(memory[0] == peer + 10);

  MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
  MPI_Rget(in, 2, MPI_INT, peer, 0, 2, MPI_INT, window, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Fetch_and_op(out, in, MPI_INT, peer, 8, MPI_SUM, window);
  MPI_Win_flush_local_all(window);
  MPI_Win_unlock(peer, window);
  MPI_Barrier(WORLD);

  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, 1, &peer, &other);
  MPI_Win_post(other, 0, window);
  MPI_Win_start(other, 0, window);
  MPI_Accumulate(out, 3, MPI_INT, peer, 0, 3, MPI_INT, MPI_SUM, window);
  MPI_Win_complete(window);
  while (!done) {
    MPI_Win_test(window, &done);
  }
  MPI_Win_free(&window);
}

CASE(files) {
  MPI_File file;
  MPI_Request request;
  out[0] = rank + 10;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * 400, out, 100, MPI_INT, IGNORE);
  MPI_File_sync(file);
  MPI_File_iread_at(file, rank * 400, in, 50, MPI_INT, &request);
  MPI_Wait(&request, IGNORE);
  CHECK(in[0] == rank + 10);
  MPI_File_close(&file);
}

static int query(void* state, MPI_Status* status) {
  (void)state;
  return MPI_Status_set_cancelled(status, 0);
}
static int release(void* state) { return state != NULL; }
static int cancel(void* state, int complete) { return state != NULL && complete; }

CASE(generalized_request) {
  MPI_Request request;
  MPI_Grequest_start(query, release, cancel, NULL, &request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, IGNORE);
}

#if MPI_VERSION >= 4
CASE(mpi_4) {
  const MPI_Count counts[2] = {3, 3};
  const MPI_Aint offsets[2] = {0, 3};
  MPI_Request request;
  MPI_Allgatherv_c(out, 3, MPI_INT, in, counts, offsets, MPI_INT, WORLD);
  MPI_Allreduce_init(out, in, 2, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
  MPI_Isendrecv(out, 1, MPI_INT, 1 - rank, 4, in, 1, MPI_INT, 1 - rank, 4, WORLD, &request);
  MPI_Wait(&request, IGNORE);
}
#endif
