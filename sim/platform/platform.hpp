#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/units.hpp"
#include "sim/platform/collective_rules.hpp"
#include "sim/platform/noise.hpp"
#include "sim/platform/power.hpp"
#include "sim/platform/topology.hpp"
#include "sim/platform/transport.hpp"

namespace gapsim {

constexpr NodeId max_nodes = 1 << 24;
constexpr std::int32_t max_cores = 1 << 20;  ///< Of one node.

/// Consecutive nodes of one kind.
struct NodeGroup {
  NodeId count = 1;
  std::int32_t cores = 1;
  double relative_speed = 1;       ///< Against the machine that recorded the trace.
  FlopRate flop_rate;              ///< Of one core, for traces that count flops.
  std::vector<std::string> names;  ///< Of its first nodes. The others are called node-N.
  std::optional<NodePower> power;

  friend bool operator==(const NodeGroup&, const NodeGroup&) = default;
};

/// A file system that all ranks share.
struct Storage {
  Duration latency{};
  TimePerByte read_rate;
  TimePerByte write_rate;
};

/// A machine to replay on.
struct Platform {
  std::string source;  ///< The file that it came from, for messages.
  std::vector<NodeGroup> nodes;
  Transport between_nodes;
  Transport within_node;
  TimePerByte memory_rate;     ///< Shared by all messages within a node; zero if unlimited.
  TimePerByte reduction_rate;  ///< Combining two buffers in a reduction.
  TimePerByte self_copy_rate;  ///< A rank's message to itself; 0 sends it as any within the node.
  std::optional<Storage> storage;
  CollectiveRules collectives;
  Noise noise;
  LinkPower link_power;                   ///< Of the links that have none of their own.
  std::vector<LinkPower> own_link_power;  ///< By link, if a SimGrid file gives any.
  /// Null stands for a star whose links run at between_nodes.wire_rate().
  std::shared_ptr<const Topology> topology;
  std::string topology_yaml;  ///< The `topology:` section on one line, to write it back.
  Location nodes_location;    ///< Where the nodes were stated, for messages.

  [[nodiscard]] NodeId node_count() const;
  [[nodiscard]] std::int64_t core_count() const;
  /// Takes time in proportion to the number of groups.
  [[nodiscard]] const NodeGroup& group_of(NodeId node) const;
  [[nodiscard]] std::string node_name(NodeId node) const;
  /// `topology`, or the star that null stands for.
  [[nodiscard]] std::shared_ptr<const Topology> links() const;
};

}  // namespace gapsim
