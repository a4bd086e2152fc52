#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/base/plot.hpp"
#include "sim/platform/power.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// A meter's readings of all the nodes of a run together.
struct MeterLog {
  std::string source;
  /// Seconds, ascending, and the mean watts since the reading before.
  std::vector<Point> readings;
};

/// A CSV file whose first two columns are seconds and watts, with or without headings.
MeterLog read_meter_log(const std::filesystem::path& file);

struct PowerFit {
  NodePower power;  ///< A meter cannot tell copying from polling, so the two are equal.
  int nodes = 1;
  double error = 0;             ///< Root mean square, in watts.
  std::vector<Point> measured;  ///< Watts against seconds from the run's start.
  std::vector<Point> fitted;
  std::vector<std::string> warnings;
};

/// Least squares on how many ranks computed and how many were inside MPI during each reading.
/// `start` is the meter's time when the run began, by default that of its first reading.
PowerFit fit_power(const Trace& trace, const MeterLog& log, std::optional<double> start = {});

}  // namespace gapsim
