#pragma once

#include <string>
#include <vector>

#include "sim/analysis/parallel.hpp"
#include "sim/engine/scenario.hpp"

namespace gapsim {

struct PlacementTrial {
  std::string name;
  std::vector<NodeId> node_of_rank;
  Duration time{};
  Bytes between_nodes{};
};

struct PlacementSearch {
  Prediction present;
  std::vector<PlacementTrial> trials;  ///< The first is the scenario's own.
  std::size_t best = 0;                ///< The earliest of the fastest.
};

/// Maps the trace's traffic, and its Cartesian grid if it has one, onto the platform's links, and
/// replays each placement beside the usual ones.
PlacementSearch search_placements(const Scenario& scenario, const Workforce& workforce = {});

}  // namespace gapsim
