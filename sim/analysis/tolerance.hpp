#pragma once

#include <array>
#include <functional>
#include <vector>

#include "sim/base/plot.hpp"
#include "sim/base/units.hpp"

namespace gapsim {

inline constexpr std::array tolerated_slowdowns{0.01, 0.02, 0.05};

/// The added latency that slows a run by some share lies between two bounds, which usually meet.
struct Tolerance {
  double slowdown = 0;
  Duration at_least{};
  Duration at_most{};
};

struct LatencyCurve {
  std::vector<Point> points;          ///< Run time against added latency, in seconds, ascending.
  std::vector<Tolerance> tolerances;  ///< Empty if latency does not matter.
};

/// Run time is the longest of many paths, each linear in L, and so convex in it: a chord bounds a
/// tolerance from below, and the extension of a neighbouring chord from above. `time_with` replays
/// with some seconds added, up to `most_replays` times. `known` starts at zero and has two points.
LatencyCurve find_tolerances(std::vector<Point> known,
                             const std::function<double(double)>& time_with, int most_replays);

}  // namespace gapsim
