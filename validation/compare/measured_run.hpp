#pragma once

#include <vector>

#include "sim/trace/trace.hpp"

namespace gapsim::validation {

/// The outline of a real run.
struct MeasuredRun {
  Nanoseconds origin{};  ///< On the reference clock: the first return from MPI_Init.
  Duration time{};
  std::vector<Duration> ends;  ///< Of each rank.
};

/// Throws InputError if the trace holds no measured times.
MeasuredRun measure_run(const Trace& trace);

/// Throws InputError unless `other` is a whole run of the same program on the same input, as far
/// as its ranks and its traffic can tell.
void check_correspondence(const Trace& trace, const Trace& other);

}  // namespace gapsim::validation
