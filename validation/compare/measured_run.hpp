#pragma once

#include <vector>

#include "sim/trace/trace.hpp"

namespace gapsim {

/// The outline of a real run.
struct MeasuredRun {
  Duration time{};
  std::vector<Duration> ends;  ///< Of each rank.
};

/// Throws InputError if the trace holds no measured times.
MeasuredRun measure_run(const Trace& trace);

/// How far `predicted` lies above `measured`: 0.05 is 5%.
double relative_error(Duration predicted, Duration measured);

}  // namespace gapsim
