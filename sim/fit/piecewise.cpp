// Segmented regression. Dynamic programming finds the best breaks for each number of pieces, the
// Bayesian information criterion picks the number, and iterated reweighting discounts outliers.

#include "sim/fit/piecewise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "sim/fit/statistics.hpp"
#include "sim/fit/timings.hpp"

namespace gapsim::fit {
namespace {

constexpr std::size_t most_pieces = 6;
constexpr std::size_t fewest_points = 4;
/// The search is quadratic in the points, so denser data is first thinned to medians.
constexpr std::size_t most_points = 600;
/// A closer fit than this is not worth a longer platform file.
constexpr double close_enough = 0.004;
constexpr double clock_resolution = 5e-9;
constexpr double infinity = std::numeric_limits<double>::infinity();

double scale_of(const Point& point) { return std::max(point.y, clock_resolution); }

/// Running sums for weighted least squares.
struct Sums {
  double w = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  void add(const Point& point, double trust) {
    const double weight = trust / (scale_of(point) * scale_of(point));
    w += weight;
    x += weight * point.x;
    y += weight * point.y;
    xx += weight * point.x * point.x;
    xy += weight * point.x * point.y;
    yy += weight * point.y * point.y;
  }

  [[nodiscard]] Line line(double least_intercept) const {
    const double spread = xx - x * x / w;
    const double slope = spread > 1e-12 * xx ? std::max((xy - x * y / w) / spread, 0.0) : 0;
    const double intercept = (y - slope * x) / w;
    if (intercept >= least_intercept || xx == 0) {
      return {intercept, slope};
    }
    return {least_intercept, std::max((xy - least_intercept * x) / xx, 0.0)};
  }

  [[nodiscard]] double squared_error(const Line& line) const {
    const auto [a, b] = line;
    return std::max(yy - 2 * a * y - 2 * b * xy + a * a * w + 2 * a * b * x + b * b * xx, 0.0);
  }
};

/// Cauchy weights, on a scale taken from the residuals themselves.
std::vector<double> trust_from(std::vector<double> residuals) {
  for (double& residual : residuals) {
    residual = std::abs(residual);
  }
  const double scale = 3.5 * std::max(median(residuals), close_enough);
  for (double& residual : residuals) {
    residual = 1 / (1 + std::pow(residual / scale, 2));
  }
  return residuals;
}

double residual(const Point& point, double fitted) {
  return (point.y - fitted) / std::min(scale_of(point), scale_of({0, fitted}));
}

/// A running median leaves any rising curve as it is, steps and all, and flattens lone spikes.
std::vector<double> first_trust(std::span<const Point> points) {
  std::vector<double> residuals(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t reach = std::min({std::size_t{2}, i, points.size() - 1 - i});
    residuals[i] = residual(points[i], median(heights(points.subspan(i - reach, 2 * reach + 1))));
  }
  std::vector<double> trust(points.size());
  std::ranges::transform(residuals, trust.begin(),
                         [](double off) { return 1 / (1 + std::pow(off / 0.15, 2)); });
  return trust;
}

Curve thinned(std::span<const Point> points) {
  const std::size_t group = (points.size() + most_points - 1) / most_points;
  Curve curve;
  for (std::size_t first = 0; first < points.size(); first += group) {
    const auto part = points.subspan(first, std::min(group, points.size() - first));
    curve.push_back({std::midpoint(part[(part.size() - 1) / 2].x, part[part.size() / 2].x),
                     median(heights(part))});
  }
  return curve;
}

/// The index at which each piece starts, and then the number of points.
std::vector<std::size_t> find_breaks(const Curve& points, const std::vector<double>& trust,
                                     double least_intercept, double last_span) {
  struct Best {
    double error = infinity;
    std::size_t last_start = 0;
  };
  const std::size_t n = points.size();
  // best[end][k] covers the points before `end` with k pieces.
  std::vector<std::array<Best, most_pieces + 1>> best(n + 1);
  best[0][0].error = 0;
  for (std::size_t start = 0; start < n; ++start) {
    Sums sums;
    for (std::size_t end = start + 1; end <= n; ++end) {
      sums.add(points[end - 1], trust[end - 1]);
      const bool wide = end < n || points[start].x * last_span <= points.back().x;
      if ((end - start < fewest_points || !wide) && end - start < n) {
        continue;
      }
      const double error = sums.squared_error(sums.line(least_intercept));
      for (std::size_t k = 1; k <= most_pieces; ++k) {
        if (best[start][k - 1].error + error < best[end][k].error) {
          best[end][k] = {best[start][k - 1].error + error, start};
        }
      }
    }
  }

  const auto size = static_cast<double>(n);
  const auto criterion = [&](std::size_t k) {
    constexpr double parameters_per_piece = 3;
    return size * std::log(best[n][k].error / size + close_enough * close_enough) +
           parameters_per_piece * static_cast<double>(k) * std::log(size);
  };
  std::size_t pieces = 1;
  for (std::size_t k = 2; k <= most_pieces; ++k) {
    pieces = criterion(k) < criterion(pieces) ? k : pieces;
  }
  std::vector<std::size_t> breaks(pieces + 1, n);
  for (std::size_t k = pieces; k > 0; --k) {
    breaks[k - 1] = best[breaks[k]][k].last_start;
  }
  return breaks;
}

/// A bend lies where the lines cross. A step could be anywhere between the two sizes.
double boundary(const Line& before, double last, const Line& after, double first) {
  const double crossing = (after.intercept - before.intercept) / (before.slope - after.slope);
  const double place = crossing > last && crossing < first ? crossing : std::sqrt(last * first);
  return std::min(std::floor(place) + 1, std::ceil(first));
}

}  // namespace

Line fit_line(std::span<const Point> points, double least_intercept) {
  Line line;
  std::vector<double> trust = first_trust(points);
  for (int pass = 0; pass < 8 && !points.empty(); ++pass) {
    Sums sums;
    for (std::size_t i = 0; i < points.size(); ++i) {
      sums.add(points[i], trust[i]);
    }
    line = sums.line(least_intercept);
    std::ranges::transform(points, trust.begin(),
                           [&](const Point& point) { return residual(point, line.at(point.x)); });
    trust = trust_from(std::move(trust));
  }
  return line;
}

std::vector<Piece> fit_pieces(std::span<const Point> points, double least_intercept,
                              double last_span) {
  const Curve curve = thinned(points);
  const std::vector<std::size_t> breaks =
      find_breaks(curve, first_trust(curve), least_intercept, last_span);
  std::vector<Piece> pieces;
  for (std::size_t k = 0; k + 1 < breaks.size(); ++k) {
    const std::size_t start = breaks[k];
    const Line line =
        fit_line(std::span{curve}.subspan(start, breaks[k + 1] - start), least_intercept);
    pieces.push_back({k == 0
                          ? points.front().x
                          : boundary(pieces.back().line, curve[start - 1].x, line, curve[start].x),
                      line});
  }
  return pieces;
}

}  // namespace gapsim::fit
