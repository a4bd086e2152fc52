#pragma once

#include <memory>

#include "sim/platform/topology.hpp"

namespace gapsim {

/// Every node has one full-duplex cable to a switch that never blocks. Link 2n leaves node n, and
/// link 2n + 1 enters it.
std::shared_ptr<const Topology> make_star(TimePerByte rate);

}  // namespace gapsim
