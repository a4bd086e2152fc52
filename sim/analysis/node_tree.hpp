#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/platform/platform.hpp"

namespace gapsim {

/// The nodes of a placement, halved again and again where they lie farthest apart.
class NodeTree {
 public:
  /// Puts the ranks of one side first; the second argument is how many that side has.
  using Cut = std::function<void(std::span<Rank>, std::size_t)>;

  NodeTree(const Platform& platform, std::span<const NodeId> node_of_rank);

  /// A placement with as many ranks on each node as before, cut as the nodes are.
  [[nodiscard]] std::vector<NodeId> seat(const Cut& cut) const;

 private:
  std::vector<NodeId> nodes_;
  std::vector<std::size_t> first_seat_;  ///< Of each node, and then the number of seats.
  std::vector<double> distance_;         ///< Of each node from the one before.
};

}  // namespace gapsim
