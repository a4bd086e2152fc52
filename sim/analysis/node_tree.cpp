#include "sim/analysis/node_tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace gapsim {
namespace {

/// The time of a typical message, if it crossed one link after another.
double distance_between(const Topology& topology, NodeId from, NodeId to) {
  constexpr double typical_bytes = 65536;
  Route route;
  topology.find_route(from, to, route);
  double picoseconds = static_cast<double>(route.extra_latency.count());
  for (const Hop& hop : route.hops) {
    picoseconds += 1 + typical_bytes * hop.rate.picoseconds;
  }
  return picoseconds;
}

/// Built-in topologies number near nodes together, but the names in a SimGrid file may not.
void chain_nearest(const Topology& topology, std::vector<NodeId>& nodes) {
  for (auto next = nodes.begin() + 1; next < nodes.end(); ++next) {
    const auto nearest = std::ranges::min_element(next, nodes.end(), {}, [&](NodeId node) {
      return distance_between(topology, next[-1], node);
    });
    std::rotate(next, nearest, nearest + 1);
  }
}

}  // namespace

NodeTree::NodeTree(const Platform& platform, std::span<const NodeId> node_of_rank)
    : first_seat_{0}, distance_{0} {
  std::map<NodeId, std::size_t> seats;
  for (const NodeId node : node_of_rank) {
    ++seats[node];
  }
  for (const auto& entry : seats) {
    nodes_.push_back(entry.first);
  }
  const std::shared_ptr<const Topology> topology = platform.links();
  constexpr std::size_t most_to_compare = 128;
  if (platform.topology_yaml.starts_with("{kind: simgrid") && nodes_.size() <= most_to_compare) {
    chain_nearest(*topology, nodes_);
  }
  for (std::size_t at = 0; at < nodes_.size(); ++at) {
    first_seat_.push_back(first_seat_.back() + seats[nodes_[at]]);
    if (at > 0) {
      distance_.push_back(distance_between(*topology, nodes_[at - 1], nodes_[at]));
    }
  }
}

std::vector<NodeId> NodeTree::seat(const Cut& cut) const {
  std::vector<Rank> ranks(first_seat_.back());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<NodeId> node_of_rank(ranks.size());
  std::vector<std::pair<std::size_t, std::size_t>> parts{{0, nodes_.size()}};
  while (!parts.empty()) {
    const auto [begin, end] = parts.back();
    parts.pop_back();
    const auto own =
        std::span{ranks}.subspan(first_seat_[begin], first_seat_[end] - first_seat_[begin]);
    if (end - begin == 1) {
      for (const Rank rank : own) {
        node_of_rank[rank] = nodes_[begin];
      }
      continue;
    }
    std::size_t split = begin + 1;
    for (std::size_t at = split; at < end; ++at) {
      const bool more_central =
          std::min(at - begin, end - at) > std::min(split - begin, end - split);
      if (distance_[at] > distance_[split] || (distance_[at] == distance_[split] && more_central)) {
        split = at;
      }
    }
    cut(own, first_seat_[split] - first_seat_[begin]);
    parts.insert(parts.end(), {{begin, split}, {split, end}});
  }
  return node_of_rank;
}

}  // namespace gapsim
