#include "sim/analysis/energy.hpp"

#include <algorithm>
#include <unordered_map>

#include "sim/analysis/node_groups.hpp"
#include "sim/network/paths.hpp"

namespace gapsim {
namespace {

/// Adds up how long cores copy and links carry data.
class EnergyMeter final : public Observer {
 public:
  explicit EnergyMeter(const Scenario& scenario)
      : platform_{scenario.platform},
        nodes_{scenario.placement.node_of_rank},
        copying_(nodes_.size()) {
    if (platform_.link_power.transfer > 0 || !platform_.own_link_power.empty()) {
      topology_ = platform_.links();
    }
  }

  void on_leg(const LegEvent& leg) override {
    const NodeId from = nodes_[leg.from];
    const NodeId to = nodes_[leg.to];
    copying_[leg.from] += leg.cost->send_overhead + (from == to ? leg.cost->wire : Duration{});
    copying_[leg.to] += leg.cost->receive_overhead;
    if (topology_ && from != to) {
      bytes_[static_cast<std::uint64_t>(from) << 32U | static_cast<std::uint64_t>(to)] +=
          leg.cost->load;
      if (bytes_.size() == most_pairs) {
        charge_links();
      }
    }
  }

  Energy energy(const Prediction& prediction) {
    const double seconds = to_seconds(prediction.time);
    charge_links();
    Energy energy;
    for (LinkId link = 0; link < link_seconds_.size(); ++link) {
      if (link_seconds_[link]) {
        const LinkPower power = power_of(link);
        energy.base += power.base * seconds;
        energy.links += power.transfer * *link_seconds_[link];
      }
    }
    add_nodes(prediction, energy);
    return energy;
  }

 private:
  /// Bounds the memory of an all-to-all.
  static constexpr std::size_t most_pairs = 1U << 18U;

  void charge_links() {
    Route route;
    for (const auto& [pair, bytes] : bytes_) {
      topology_->find_route(static_cast<NodeId>(pair >> 32U), static_cast<NodeId>(pair), route);
      for (const Hop& hop : route.hops) {
        link_seconds_.resize(std::max<std::size_t>(link_seconds_.size(), hop.link + 1));
        link_seconds_[hop.link] = link_seconds_[hop.link].value_or(0) +
                                  1e-12 * hop.rate.picoseconds * static_cast<double>(count(bytes));
      }
    }
    bytes_.clear();
  }

  [[nodiscard]] LinkPower power_of(LinkId link) const {
    const std::vector<LinkPower>& own = platform_.own_link_power;
    return link < own.size() && own[link].base + own[link].transfer > 0 ? own[link]
                                                                        : platform_.link_power;
  }

  void add_nodes(const Prediction& prediction, Energy& energy) const {
    const NodeGroups groups{platform_};
    // The cores of a node are taken to compute at the same times.
    std::map<NodeId, Duration> awake;
    for (std::size_t rank = 0; rank < nodes_.size(); ++rank) {
      const RankTime& time = prediction.ranks[rank];
      const NodePower power = groups[nodes_[rank]].power.value_or(NodePower{});
      const Duration in_mpi = time.communicating + time.waiting;
      const Duration copying = std::min(copying_[rank], in_mpi);
      energy.computing += power.compute * to_seconds(time.computing);
      energy.copying += power.copy * to_seconds(copying);
      energy.polling += power.poll * to_seconds(in_mpi - copying);
      awake[nodes_[rank]] = std::max(awake[nodes_[rank]], time.computing);
    }
    for (const auto& [node, computing] : awake) {
      const NodePower power = groups[node].power.value_or(NodePower{});
      energy.base += power.base * to_seconds(prediction.time);
      energy.computing += power.wake * to_seconds(computing);
    }
  }

  const Platform& platform_;
  const std::vector<NodeId>& nodes_;
  std::shared_ptr<const Topology> topology_;  ///< Null if links draw nothing.
  std::vector<Duration> copying_;
  std::unordered_map<std::uint64_t, Bytes> bytes_;   ///< By pair of nodes.
  std::vector<std::optional<double>> link_seconds_;  ///< Empty for an unused link.
};

}  // namespace

bool has_power(const Platform& platform) {
  return !platform.own_link_power.empty() ||
         std::ranges::any_of(platform.nodes,
                             [](const NodeGroup& group) { return group.power.has_value(); });
}

MeteredPrediction replay_with_energy(const Scenario& scenario, ReplayOptions options) {
  if (!has_power(scenario.platform)) {
    return {scenario.replay(options)};
  }
  EnergyMeter meter{scenario};
  options.observer = &meter;
  MeteredPrediction result{scenario.replay(options)};
  result.energy = meter.energy(result.prediction);
  return result;
}

}  // namespace gapsim
