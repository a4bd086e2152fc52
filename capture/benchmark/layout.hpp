#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace gapsim::benchmark {

/// Ranks that measure together. The leader is the first of each.
enum class Group : std::uint8_t {
  one_per_node,
  one_node,
  two_nodes,  ///< As many ranks of a second node as of the leader's, which come first.
};

/// Where the launcher put the ranks.
struct Layout {
  int rank = 0;
  int ranks = 0;
  int leader = 0;
  int nodes = 0;
  int ranks_per_node = 0;  ///< On the fullest node.
  /// Nodes can be containers on one machine, so crowding is judged by the leader's kernel.
  int machine_ranks = 0;
  int machine_cores = 0;
  std::array<std::vector<int>, 3> groups;

  [[nodiscard]] const std::vector<int>& members(Group group) const {
    return groups[static_cast<std::size_t>(group)];
  }
};

/// Collective over all ranks.
Layout find_layout();

}  // namespace gapsim::benchmark
