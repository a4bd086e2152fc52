#include "sim/mpi/world.hpp"

#include <algorithm>

namespace gapsim {
namespace {

bool has_post_overhead(const Transport& transport) {
  return transport.cost(0_B).post_overhead > Duration::zero();
}

/// For each node in use, how long a stored nanosecond of computation takes there.
std::vector<double> work_times(const Trace& trace, const Platform& platform, NodeId nodes) {
  std::vector<double> picoseconds;
  for (const NodeGroup& group : platform.nodes) {
    const NodeId used = std::min(group.count, nodes - static_cast<NodeId>(picoseconds.size()));
    picoseconds.insert(
        picoseconds.end(), used,
        trace.counts_flops() ? 1e12 / group.flop_rate.per_second : 1e3 / group.relative_speed);
  }
  return picoseconds;
}

}  // namespace

Ordering ordering_for(const Trace& trace, const Platform& platform,
                      std::span<const NodeId> node_of_rank) {
  std::vector<bool> occupied(static_cast<std::size_t>(std::ranges::max(node_of_rank)) + 1);
  for (const NodeId node : node_of_rank) {
    occupied[node] = true;
  }
  const auto nodes = std::ranges::count(occupied, true);

  const std::uint8_t features = trace.features();
  const bool unannounced = (features & (Features::open_wildcards | Features::one_sided)) != 0;
  Ordering ordering{.always = unannounced, .before_calls = unannounced};
  Bytes eager_limit = unlimited_bytes;
  const auto allow_for = [&](const Transport& transport) {
    const bool in_calls = transport.progress == ProgressRule::in_calls;
    ordering.always |= in_calls && transport.inline_limit < transport.eager_limit;
    ordering.before_calls |= !in_calls;
    ordering.before_receives |= in_calls;
    ordering.progress = transport.progress;
    eager_limit = std::min(eager_limit, transport.eager_limit);
  };
  if (nodes < trace.ranks() || nodes == 1) {
    allow_for(platform.within_node);
  }
  if (nodes > 1) {
    allow_for(platform.between_nodes);
    ordering.before_calls |= platform.between_nodes.rendezvous == Rendezvous::get;
  }
  const bool synchronous = (features & Features::synchronous_sends) != 0;
  ordering.quiet_size = synchronous ? -1 : static_cast<std::int64_t>(count(eager_limit));
  return ordering;
}

std::vector<Process> start_processes(const Trace& trace, const Platform& platform,
                                     std::span<const NodeId> node_of_rank) {
  const std::vector<double> picoseconds =
      work_times(trace, platform, std::ranges::max(node_of_rank) + 1);
  std::vector<Process> processes;
  processes.reserve(static_cast<std::size_t>(trace.ranks()));
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    Process& process = processes.emplace_back(trace, rank);
    process.node = node_of_rank[rank];
    process.picoseconds_per_work = picoseconds.at(process.node);
    process.wildcards = (trace.extent(rank).features & Features::open_wildcards) != 0;
  }
  return processes;
}

World::World(const Trace& replayed, const Platform& machine, std::span<const NodeId> placement,
             NetworkModel model, std::span<Process> all_ranks, Share own)
    : processes{all_ranks},
      node_of_rank{placement},
      share{own},
      agenda{replayed.ranks()},
      ordering{ordering_for(replayed, machine, placement)},
      posting_costs{has_post_overhead(machine.between_nodes) ||
                    has_post_overhead(machine.within_node)},
      paths{machine},
      trace{replayed},
      platform{machine} {
  tasks.reserve(processes.size());
  messages.reserve(processes.size());
  if (model != NetworkModel::loggp) {
    network.emplace(model, paths, trace.ranks(), std::ranges::max(placement) + 1);
  }
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    if (share.holds(rank)) {
      make_ready(processes[rank]);
    }
  }
}

}  // namespace gapsim
