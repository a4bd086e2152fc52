#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/platform.hpp"

namespace gapsim {

struct Placement {
  std::vector<NodeId> node_of_rank;
  std::string description;  ///< How it was chosen, as in "grouped into nodes as recorded".
};

/// Puts ranks on nodes. `recorded_nodes` numbers the node that each rank was recorded on, and is
/// empty if that is unknown. `mapping` is block, round-robin, random, random:SEED, or the path of
/// an Open MPI hostfile or rankfile. Without one, ranks keep their recorded grouping where the
/// platform can hold it, and otherwise fill nodes in order.
Placement place(const Platform& platform, Rank ranks, std::span<const std::int32_t> recorded_nodes,
                std::string_view mapping = {});

}  // namespace gapsim
