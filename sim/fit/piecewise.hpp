#pragma once

#include <limits>
#include <span>
#include <vector>

#include "sim/base/plot.hpp"

namespace gapsim::fit {

struct Line {
  double intercept = 0;
  double slope = 0;

  [[nodiscard]] double at(double x) const { return intercept + slope * x; }
};

/// A line that holds from `from` up to the next piece.
struct Piece {
  double from = 0;
  Line line;
};

constexpr double any_intercept = -std::numeric_limits<double>::infinity();

/// The line that never falls, starts no lower than `least_intercept`, and has the least relative
/// error once outliers are discounted. Times span six orders of magnitude, so absolute errors would
/// fit the largest messages alone.
Line fit_line(std::span<const Point> points, double least_intercept = 0);

/// As many such lines as the points justify. The points ascend in x, and there is at least one.
/// The last line spans a factor of `last_span` in x or more, unless it is the only one.
std::vector<Piece> fit_pieces(std::span<const Point> points, double least_intercept = 0,
                              double last_span = 1);

}  // namespace gapsim::fit
