#pragma once

#include <vector>

#include "sim/platform/field.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim {

/// How many nodes `nodes:` asks for; zero if it does not say.
NodeId stated_node_count(const Field& root);

/// Reads `nodes:` and `recorded_speed:`. `as_written` is the file before any --set. `hosts` are the
/// nodes that the topology brings, if any: `nodes:` then only adjusts them.
std::vector<NodeGroup> read_nodes(const Field& root, const Field& as_written,
                                  std::vector<NodeGroup> hosts);

/// The line or option to blame if there are too few nodes.
Location nodes_location(const Field& root);

}  // namespace gapsim
