#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/base/plot.hpp"
#include "sim/fit/samples.hpp"

namespace gapsim::fit {

/// Ascending in x.
using Curve = std::vector<Point>;

/// The samples of one transport, by experiment. Sizes are in bytes and times in seconds.
class Timings {
 public:
  Timings(const SampleSet& set, Scope of);

  Scope scope;

  [[nodiscard]] const std::vector<Sample>& of(Experiment experiment) const {
    return samples_[static_cast<std::size_t>(experiment)];
  }
  /// The median time at each size.
  [[nodiscard]] Curve by_size(Experiment experiment) const;
  /// The median time at each count, for messages of the smallest size measured.
  [[nodiscard]] Curve by_count(Experiment experiment) const;
  /// Half a round trip, by size.
  [[nodiscard]] Curve one_way() const;
  /// The one-way time of the smallest messages.
  [[nodiscard]] double shortest() const;
  /// The time that each further message adds to a train, by size.
  [[nodiscard]] Curve gaps() const;

  /// Drops the round trips of every second size, either half by `parity`, and returns
  /// their one-way times.
  Curve leave_out_sizes(std::size_t parity);

 private:
  std::array<std::vector<Sample>, experiment_names.size()> samples_;
};

/// The median y at each x.
Curve medians(Curve points);
/// Level beyond the ends. Zero on an empty curve.
double interpolate(std::span<const Point> curve, double x);
/// The points with low <= x <= high.
std::span<const Point> between(std::span<const Point> curve, double low, double high);
std::vector<double> heights(std::span<const Point> curve);

}  // namespace gapsim::fit
