#pragma once

#include <memory>

#include "validation/compare/parts.hpp"
#include "validation/findings/finding.hpp"

namespace gapsim::validation {

struct ValidationOptions {
  NetworkModel network = NetworkModel::links;
  /// Other real runs of the program. If there are any, the prediction is held against the median
  /// one instead of the trace's own run. They must outlive the Validation.
  std::vector<const Trace*> against;
  /// The share of the measured time that a finding must be worth.
  double threshold = 0.05;
  Progress progress;
};

struct RealRun {
  const Trace* trace = nullptr;
  MeasuredRun outline;
};

/// A prediction, a real run, and why they differ.
class Validation {
 public:
  /// Throws InputError if there is no real run, or if one does not correspond to the trace.
  explicit Validation(const Scenario& scenario, const ValidationOptions& options = {});

  [[nodiscard]] Duration measured() const { return comparison.measured.time; }
  /// Above zero if the prediction is the longer.
  [[nodiscard]] double error() const { return relative_error(prediction.time, measured()); }
  /// From the shortest real run to the longest, as a share of the measured time.
  [[nodiscard]] double spread() const;
  /// A sentence on the error.
  [[nodiscard]] std::string verdict() const;

  std::vector<RealRun> runs;  ///< The shortest first.
  Scenario compared;          ///< The median run's own trace on the platform.
  Comparison comparison;
  Prediction prediction;
  std::vector<Split> splits;
  std::vector<Finding> findings;  ///< The costliest first.
  std::vector<std::string> notes;
};

}  // namespace gapsim::validation
