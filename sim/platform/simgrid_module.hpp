#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/platform/topology.hpp"

namespace gapsim {

/// One direction of a cable in a zone.
struct ZoneLink {
  LinkId index = 0;  ///< In the order in which SimGrid made them: each cable up, then down.
  double width = 1;  ///< How many parallel cables it stands for.
};

/// The shape of one of SimGrid's cluster zones, without speeds. Safe to share between threads.
class Zone {
 public:
  virtual ~Zone() = default;

  /// Overwrites `links`.
  virtual void find_route(NodeId from, NodeId to, std::vector<ZoneLink>& links) const = 0;
  [[nodiscard]] virtual std::string link_name(LinkId index) const = 0;
};

/// Flows that share links by max-min fairness. Times are picoseconds from the last run.
class FlowNetwork {
 public:
  struct Link {
    std::uint64_t key;
    TimePerByte rate;
  };

  virtual ~FlowNetwork() = default;

  /// There is at least one link and one byte, and no rate is zero.
  virtual void start(std::uint64_t flow, std::span<const Link> links, Bytes size,
                     TimePerByte fastest) = 0;
  /// Nothing if no flow is running.
  virtual std::optional<double> time_to_next_end() = 0;
  /// Lets time pass at the present rates, and returns the flows that ended.
  virtual std::vector<std::uint64_t> run(double time) = 0;
};

using Counts = std::vector<unsigned>;

/// All that gapsim asks of SimGrid within its own process. Zones last as long as the process, and
/// equal shapes share one.
class SimGridModule {
 public:
  virtual ~SimGridModule() = default;

  virtual const Zone& fat_tree(const Counts& down, const Counts& up, const Counts& cables) = 0;
  virtual const Zone& torus(const Counts& dimensions) = 0;
  /// `sizes` counts groups, chassis, routers and nodes; `cables` joins each of the first three.
  virtual const Zone& dragonfly(const Counts& sizes, const Counts& cables) = 0;
  virtual std::unique_ptr<FlowNetwork> flow_network() = 0;
};

/// Loads the module on first use, since loading SimGrid takes longer than a small simulation.
SimGridModule& simgrid_module();

/// SimGrid's choice of links in a fat tree repeats after this many nodes.
inline std::uint64_t fat_tree_period(const Counts& up, const Counts& cables) {
  std::uint64_t period = 1;
  std::uint64_t paths = 1;
  for (std::size_t level = 0; level < up.size(); ++level) {
    paths *= up[level];
    period = std::lcm(period, paths * cables[level]);
  }
  return period;
}

}  // namespace gapsim
