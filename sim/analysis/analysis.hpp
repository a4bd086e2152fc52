#pragma once

#include "sim/analysis/parallel.hpp"
#include "sim/analysis/parameters.hpp"
#include "sim/analysis/path_tree.hpp"
#include "sim/analysis/tolerance.hpp"
#include "sim/analysis/wait_states.hpp"
#include "sim/analysis/work_shares.hpp"

namespace gapsim {

/// Shares of one. parallel = load_balance * communication; communication = serialisation *
/// transfer.
struct Efficiency {
  double parallel = 1;       ///< Mean computation over run time.
  double load_balance = 1;   ///< Mean computation over the longest.
  double communication = 1;  ///< The longest computation over run time.
  double serialisation = 1;  ///< The longest computation over run time on an ideal network.
  double transfer = 1;       ///< Run time on an ideal network over run time.
};

/// A forward difference, in the units of raised().
struct Sensitivity {
  double step = 0;
  double slope = 0;
};

struct Analysis {
  Prediction prediction;
  CriticalPath path;
  std::vector<WaitState> waits;
  Duration ideal_time{};
  Efficiency efficiency;
  std::array<Sensitivity, parameter_names.size()> sensitivities;
  /// Whether small changes reorder messages and make run time jump, so that steps had to be large.
  bool jumps = false;
  LatencyCurve latency;
  WorkShares work;
  int replays = 0;
};

/// The replay's prediction, critical path and wait states alone.
Analysis observe_replay(const Scenario& scenario, NetworkModel network);

Analysis analyze(const Scenario& scenario, const Workforce& workforce = {});

}  // namespace gapsim
