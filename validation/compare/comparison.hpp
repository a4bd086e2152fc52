#pragma once

#include "validation/compare/ledger.hpp"
#include "validation/compare/measured_run.hpp"
#include "validation/compare/outliers.hpp"
#include "validation/compare/traffic.hpp"

namespace gapsim::validation {

constexpr std::size_t operation_count = static_cast<std::size_t>(last_operation) + 1;

/// Some calls' time beyond the model, each judged from its measured start.
struct Excess {
  Seconds time{};
  SizeRange sizes;
  Period period;
  bool non_blocking = false;  ///< Whether any of them is.
};

/// A real run set beside two replays of it. The free one is the prediction. In the anchored one
/// each call is held back to its measured start, so that its error is its own.
struct Comparison {
  /// `run` must outlive it.
  Comparison(const Scenario& run, MeasuredRun outline, NetworkModel model,
             const Progress& progress = {});
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  [[nodiscard]] const Trace& trace() const { return *scenario.trace; }

  const Scenario& scenario;
  NetworkModel network;
  MeasuredRun measured;

  Prediction prediction;
  Ledger errors;

  Ledger own_errors;
  Traffic traffic;
  std::vector<Outlier> outliers;
  std::vector<Seconds> computing;                    ///< Each rank's, as measured.
  std::array<Excess, operation_count> by_family{};   ///< See family_of().
  std::array<Excess, size_classes> sends_by_size{};  ///< Calls that mainly complete a send.
};

}  // namespace gapsim::validation
