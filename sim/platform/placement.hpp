#pragma once

#include <string>
#include <vector>

#include "sim/platform/platform.hpp"

namespace gapsim {

struct Placement {
  std::vector<NodeId> node_of_rank;
  std::string description;  ///< How it was chosen, as in "grouped into nodes as recorded".
};

}  // namespace gapsim
