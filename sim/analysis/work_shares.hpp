#pragma once

#include <vector>

#include "sim/engine/scenario.hpp"

namespace gapsim {

/// The ranks that run at one speed, and their part of all computation.
struct WorkShare {
  double speed = 1;
  std::vector<Rank> ranks;
  double now = 0;
  double balanced = 0;  ///< With which all ranks compute equally long.
};

struct WorkShares {
  std::vector<WorkShare> shares;  ///< The slowest first. Empty if all ranks run at one speed.
  Duration balanced_time{};       ///< Of the run with those shares, and the same messages.
};

/// Takes one replay if speeds differ.
WorkShares balance_work(const Scenario& scenario, const Prediction& prediction,
                        NetworkModel network);

}  // namespace gapsim
