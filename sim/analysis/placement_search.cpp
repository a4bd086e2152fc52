#include "sim/analysis/placement_search.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "sim/analysis/node_tree.hpp"
#include "sim/analysis/traffic_graph.hpp"

namespace gapsim {
namespace {

/// Sees the messages inside collectives too.
class TrafficCounter final : public Observer {
 public:
  void on_leg(const LegEvent& leg) override {
    if (leg.from != leg.to) {
      const auto [low, high] = std::minmax(leg.from, leg.to);
      Sum& sum = sums_[static_cast<std::uint64_t>(low) << 32U | static_cast<std::uint64_t>(high)];
      ++sum.messages;
      const bool synchronous = leg.message->protocol == Protocol::synchronous;
      sum.bytes += leg.leg == (synchronous ? Leg::request : Leg::data) ? leg.size : 0_B;
    }
  }

  /// Weighed by the time that it would take between nodes.
  [[nodiscard]] std::vector<Traffic> traffic(const Transport& network) const {
    const auto each = static_cast<double>(network.one_way_time(0_B).count());
    std::vector<Traffic> all;
    all.reserve(sums_.size());
    for (const auto& [pair, sum] : sums_) {
      all.push_back({static_cast<Rank>(pair >> 32U), static_cast<Rank>(pair),
                     (1 + each) * static_cast<double>(sum.messages) +
                         network.wire_rate().picoseconds * static_cast<double>(count(sum.bytes))});
    }
    std::ranges::sort(all, {}, [](const Traffic& one) { return std::pair{one.first, one.second}; });
    return all;
  }

  [[nodiscard]] Bytes between_nodes(std::span<const NodeId> nodes) const {
    Bytes total{};
    for (const auto& [pair, sum] : sums_) {
      total += nodes[pair >> 32U] == nodes[static_cast<Rank>(pair)] ? 0_B : sum.bytes;
    }
    return total;
  }

 private:
  struct Sum {
    std::uint64_t messages = 0;
    Bytes bytes{};
  };

  std::unordered_map<std::uint64_t, Sum> sums_;
};

/// The Cartesian communicator of the most dimensions that holds every rank; null if none does.
const Communicators::Entry* whole_grid(const Trace& trace) {
  const Communicators::Entry* found = nullptr;
  for (std::size_t id = 0; id < trace.communicators().size(); ++id) {
    const Communicators::Entry& entry = trace.communicators()[CommunicatorId{id}];
    if (entry.dimensions.size() > (found == nullptr ? 0 : found->dimensions.size()) &&
        entry.group->size() == trace.ranks() && std::ranges::min(entry.dimensions) > 0) {
      found = &entry;
    }
  }
  return found;
}

/// Cuts across the longest side of the box that the ranks fill.
void cut_grid(const Communicators::Entry& grid, std::span<Rank> ranks) {
  std::int64_t stride = 1;
  std::pair<std::int64_t, int> longest{1, 1};
  const auto coordinate = [&](Rank rank, std::pair<std::int64_t, int> axis) {
    return grid.group->position_of(rank) / axis.first % axis.second;
  };
  std::int64_t longest_side = 0;
  for (const int extent : std::views::reverse(grid.dimensions)) {
    const auto along = [&](Rank rank) { return coordinate(rank, {stride, extent}); };
    const auto [low, high] = std::ranges::minmax(ranks, {}, along);
    if (along(high) - along(low) >= longest_side) {
      longest_side = along(high) - along(low);
      longest = {stride, extent};
    }
    stride = std::min<std::int64_t>(stride * extent, max_ranks);
  }
  std::ranges::stable_sort(ranks, {}, [&](Rank rank) { return coordinate(rank, longest); });
}

std::vector<PlacementTrial> propose(const Scenario& scenario, const TrafficCounter& counter) {
  const Trace& trace = *scenario.trace;
  std::vector<PlacementTrial> trials{{"present", scenario.placement.node_of_rank}};
  for (const char* mapping : {"block", "round-robin"}) {
    trials.push_back({mapping, place(scenario.platform, trace.ranks(), {}, mapping).node_of_rank});
  }
  GraphCutter cutter{trace.ranks(), counter.traffic(scenario.platform.between_nodes)};
  const auto map_onto = [&](std::size_t trial, const std::string& suffix) {
    const NodeTree tree{scenario.platform, trials[trial].node_of_rank};
    trials.push_back({"traffic" + suffix, tree.seat(std::bind_front(&GraphCutter::cut, &cutter))});
    if (const Communicators::Entry* grid = whole_grid(trace)) {
      trials.push_back({"grid" + suffix, tree.seat([&](std::span<Rank> ranks, std::size_t) {
                          cut_grid(*grid, ranks);
                        })});
    }
  };
  map_onto(0, "");
  std::vector<NodeId> seats = trials[0].node_of_rank;
  std::ranges::sort(seats);
  if (seats != trials[1].node_of_rank) {
    map_onto(1, ", packed");
  }
  return trials;
}

}  // namespace

PlacementSearch search_placements(const Scenario& scenario, const Workforce& workforce) {
  TrafficCounter counter;
  PlacementSearch search{scenario.replay({.network = workforce.network, .observer = &counter})};
  std::vector<PlacementTrial>& trials = search.trials = propose(scenario, counter);
  const auto first_like = [&](const PlacementTrial& trial) {
    return &*std::ranges::find(trials, trial.node_of_rank, &PlacementTrial::node_of_rank);
  };
  trials.front().time = search.present.time;
  workforce.for_each(trials.size() - 1, [&](std::size_t job) {
    if (PlacementTrial& trial = trials[job + 1]; first_like(trial) == &trial) {
      trial.time = replay(*scenario.trace, scenario.platform, trial.node_of_rank,
                          {.network = workforce.network})
                       .time;
    }
  });
  for (PlacementTrial& trial : trials) {
    trial.time = first_like(trial)->time;
    trial.between_nodes = counter.between_nodes(trial.node_of_rank);
  }
  search.best = std::ranges::min_element(trials, {}, &PlacementTrial::time) - trials.begin();
  return search;
}

}  // namespace gapsim
