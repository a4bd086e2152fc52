// Making and freeing communicators.

#include <algorithm>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/messages.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

void add_grid(Context& context, MPI_Comm comm) {
  int count = 0;
  PMPI_Cartdim_get(comm, &count);
  context.communicator.dimensions.resize(count);
  context.communicator.periodic.resize(count);
  std::vector<int> coordinates(count);
  PMPI_Cart_get(comm, count, context.communicator.dimensions.data(),
                context.communicator.periodic.data(), coordinates.data());
  for (int dimension = 0; dimension < count; ++dimension) {
    std::int32_t& periodic = context.communicator.periodic[dimension];
    periodic = periodic != 0 ? 1 : 0;
    int below = MPI_PROC_NULL;
    int above = MPI_PROC_NULL;
    PMPI_Cart_shift(comm, dimension, 1, &below, &above);
    context.neighbors.sources.insert(context.neighbors.sources.end(), {below, above});
  }
  context.neighbors.destinations = context.neighbors.sources;
}

void add_graph(Context& context, MPI_Comm comm) {
  int count = 0;
  PMPI_Graph_neighbors_count(comm, context.position, &count);
  if (count > 0) {
    context.neighbors.sources.resize(count);
    PMPI_Graph_neighbors(comm, context.position, count, context.neighbors.sources.data());
    context.neighbors.destinations = context.neighbors.sources;
  }
}

void add_distributed_graph(Context& context, MPI_Comm comm) {
  int sources = 0;
  int destinations = 0;
  int weighted = 0;
  PMPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &weighted);
  std::vector<int> ends(sources + destinations + 1);
  std::vector<int> weights(ends.size());
  PMPI_Dist_graph_neighbors(comm, sources, ends.data(), weights.data(), destinations,
                            ends.data() + sources, weights.data() + sources);
  context.neighbors.sources.assign(ends.begin(), ends.begin() + sources);
  context.neighbors.destinations.assign(ends.begin() + sources, ends.end() - 1);
}

void add_topology(Context& context, MPI_Comm comm) {
  int kind = MPI_UNDEFINED;
  PMPI_Topo_test(comm, &kind);
  if (kind == MPI_CART) {
    add_grid(context, comm);
  } else if (kind == MPI_GRAPH) {
    add_graph(context, comm);
  } else if (kind == MPI_DIST_GRAPH) {
    add_distributed_graph(context, comm);
  }
  for (auto* ends : {&context.neighbors.sources, &context.neighbors.destinations}) {
    std::ranges::transform(*ends, ends->begin(), [&](int end) { return context.peer(end); });
  }
}

bool is_inter(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter != 0;
}

/// Takes a new communicator into the trace. Null if it is null, or has members outside the trace.
Context* adopt(const Invocation& call, MPI_Comm comm, std::uint64_t origin) {
  if (comm == MPI_COMM_NULL) {
    return nullptr;
  }
  const Locked state{call};
  state->communicators.take(bits_of(comm));
  Context context;
  Communicator& made = context.communicator;
  context.position = rank_in(comm);
  made.members = state->processes.ranks_of(comm, Side::local);
  if (is_inter(comm)) {
    made.remote_members = state->processes.ranks_of(comm, Side::remote);
  } else {
    add_topology(context, comm);
  }
  if (std::ranges::count(made.members, no_rank) + std::ranges::count(made.remote_members, no_rank) >
      0) {
    return nullptr;
  }
  state->communicators.add(bits_of(comm), state->define(std::move(context), origin));
  return state->communicators.find(bits_of(comm));
}

std::uint64_t origin_of(const Context& parent) {
  return static_cast<std::uint64_t>(parent.communicator.id);
}

/// A call in which every member of the parent, its first argument, takes part.
template <class Adopt>
void agree_on_parent(Invocation& call, Bytes share, Adopt adopt_from) {
  Started agreement{call.record(), context_of(call, call.at<MPI_Comm>(0))};
  if (agreement.context == nullptr) {
    return handlers::unmodelled(call);
  }
  agreement.call.communicator = agreement.context->communicator.id;
  agreement.call.bytes = share;
  Underway underway{call, {&agreement, 1}};
  if (underway.run()) {
    adopt_from(*agreement.context);
  }
  underway.finish();
}

void derive_with(Invocation& call, Bytes share) {
  agree_on_parent(call, share, [&](const Context& parent) {
    adopt(call, *call.last<MPI_Comm*>(), origin_of(parent));
  });
}

/// A call that has run, in which only the members of the new communicator took part.
void write_agreement(const Invocation& call, std::uint64_t origin) {
  if (call.result() != MPI_SUCCESS || *call.last<MPI_Comm*>() == MPI_COMM_NULL) {
    return write(call, call.record(Operation::local));
  }
  const Context* made = adopt(call, *call.last<MPI_Comm*>(), origin);
  if (made == nullptr) {
    return write_unmodelled(call);
  }
  Call record = call.record();
  record.communicator = made->communicator.id;
  if (!session->threads_overlap) {
    return write(call, record);
  }
  // It cannot be written before its communicator exists, so other threads' calls may stand ahead of
  // it. Were the members to wait for each other here, a replay could deadlock.
  const Locked state{call};
  record.request = state->requests.reserve();
  state->timeline.write(record, call.entry());
  state->requests.release(record.request);
  const std::int64_t slot = record.request;
  Call release = call.record(Operation::release, Flag::continued);
  release.values = {&slot, 1};
  state->timeline.write(release, call.entry());
}

/// Whether a new intercommunicator has members in several worlds. They all come to the same answer.
bool spans_worlds(const Invocation& call, MPI_Comm comm) {
  const Locked state{call};
  const Manifest& own = state->world.manifest;
  const auto is_outside = [&](Rank rank) {
    return rank < own.first_rank || rank >= own.first_rank + own.ranks;
  };
  return std::ranges::any_of(state->processes.ranks_of(comm, Side::local), is_outside) ||
         std::ranges::any_of(state->processes.ranks_of(comm, Side::remote), is_outside);
}

/// Worlds that were spawned apart learn each other's ranks when they are first linked.
void introduce_groups(const Invocation& call, MPI_Comm link) {
  const auto [local, leader, bridge] = call.arguments<MPI_Comm, int, MPI_Comm>();
  const bool leads_over_trace = rank_in(local) == leader && context_of(call, bridge) != nullptr;
  if (!broadcast(leads_over_trace, local, leader)) {
    return;
  }
  int size = 0;
  PMPI_Comm_remote_size(link, &size);
  std::vector<Rank> ranks(size);
  PMPI_Allgather(&session->world.rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, link);
  lock(call)->processes.learn(link, Side::remote, std::move(ranks));
}

}  // namespace

/// The position is that of the copy. It may not be queried until a non-blocking call completes.
void handlers::duplicate(Invocation& call) {
  agree_on_parent(call, 0_B, [&](const Context& parent) {
    const Locked state{call};
    state->communicators.add(bits_of(*call.at<MPI_Comm*>(call.position())),
                             state->define(parent, origin_of(parent)));
  });
}

void handlers::split(Invocation& call) {
  constexpr Bytes colour_and_key{2 * sizeof(int)};
  derive_with(call, colour_and_key);
}

void handlers::derive(Invocation& call) { derive_with(call, 0_B); }

/// The position, if any, is that of a tag which tells concurrent calls apart.
void handlers::assemble(Invocation& call) {
  const Context* parent = context_of(call, call.at<MPI_Comm>(0));
  if (parent == nullptr) {
    return unmodelled(call);
  }
  call.run();
  write_agreement(call,
                  origin_of(*parent) + (call.position() == 0 ? 0 : call.at<int>(call.position())));
}

void handlers::link_groups(Invocation& call) {
  if (call.run() && spans_worlds(call, *call.last<MPI_Comm*>())) {
    introduce_groups(call, *call.last<MPI_Comm*>());
  }
  write_agreement(call, 0);
}

void handlers::free_communicator(Invocation& call) {
  const auto* comm = call.at<MPI_Comm*>(0);
  if (comm == nullptr || *comm == MPI_COMM_WORLD || *comm == MPI_COMM_SELF) {
    return local_call(call);
  }
  // Before the call, since another thread may be given the same handle as soon as it is free.
  const std::shared_ptr<Context> freed = lock(call)->communicators.take(bits_of(*comm));
  if (call.record().operation == Operation::local) {
    return local_call(call);
  }
  perform_on(call, freed.get());
}

}  // namespace gapsim::pmpi
