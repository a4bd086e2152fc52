#include "sim/fit/timings.hpp"

#include <algorithm>

#include "sim/fit/statistics.hpp"

namespace gapsim::fit {

Timings::Timings(const SampleSet& set, Scope of) : scope{of} {
  for (const Sample& sample : set.samples) {
    // A clock too coarse for a round trip says nothing about it.
    const bool timed = sample.seconds > 0 || sample.experiment != Experiment::round_trip;
    if (sample.scope == scope && timed) {
      samples_[static_cast<std::size_t>(sample.experiment)].push_back(sample);
    }
  }
}

Curve Timings::by_size(Experiment experiment) const {
  Curve points;
  for (const Sample& sample : of(experiment)) {
    points.push_back({static_cast<double>(sample.bytes), sample.seconds});
  }
  return medians(std::move(points));
}

Curve Timings::by_count(Experiment experiment) const {
  const auto smallest = std::ranges::min_element(of(experiment), {}, &Sample::bytes);
  Curve points;
  for (const Sample& sample : of(experiment)) {
    if (sample.bytes == smallest->bytes) {
      points.push_back({static_cast<double>(sample.count), sample.seconds});
    }
  }
  return medians(std::move(points));
}

Curve Timings::one_way() const {
  Curve curve = by_size(Experiment::round_trip);
  for (Point& point : curve) {
    point.y /= 2;
  }
  return curve;
}

double Timings::shortest() const {
  std::vector<double> times = heights(one_way());
  times.resize(std::min<std::size_t>(times.size(), 3));
  return median(times);
}

Curve Timings::gaps() const {
  constexpr int shortest_telling_train = 8;
  const Curve lone = one_way();
  const double reply = shortest();
  Curve points;
  for (const Sample& train : of(Experiment::train)) {
    if (train.count >= shortest_telling_train) {
      const auto size = static_cast<double>(train.bytes);
      const double added = train.seconds - interpolate(lone, size) - reply;
      points.push_back({size, std::max(added, 0.0) / (train.count - 1)});
    }
  }
  return medians(std::move(points));
}

Curve Timings::leave_out_sizes(std::size_t parity) {
  const Curve all = one_way();
  Curve left_out;
  // The ends stay, since a fit is not meant to reach beyond its data.
  for (std::size_t index = 1 + parity; index + 1 < all.size(); index += 2) {
    left_out.push_back(all[index]);
  }
  std::erase_if(
      samples_[static_cast<std::size_t>(Experiment::round_trip)], [&](const Sample& each) {
        return std::ranges::binary_search(left_out, static_cast<double>(each.bytes), {}, &Point::x);
      });
  return left_out;
}

Curve medians(Curve points) {
  std::ranges::sort(points, {}, &Point::x);
  Curve curve;
  for (std::size_t first = 0; first < points.size();) {
    const auto same = between(points, points[first].x, points[first].x);
    curve.push_back({points[first].x, median(heights(same))});
    first += same.size();
  }
  return curve;
}

double interpolate(std::span<const Point> curve, double x) {
  const auto after = std::ranges::lower_bound(curve, x, {}, &Point::x);
  if (after == curve.end()) {
    return curve.empty() ? 0 : curve.back().y;
  }
  if (after == curve.begin()) {
    return after->y;
  }
  const Point& before = after[-1];
  return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

std::span<const Point> between(std::span<const Point> curve, double low, double high) {
  const auto first = std::ranges::lower_bound(curve, low, {}, &Point::x);
  return {first, std::ranges::upper_bound(first, curve.end(), high, {}, &Point::x)};
}

std::vector<double> heights(std::span<const Point> curve) {
  std::vector<double> values(curve.size());
  std::ranges::transform(curve, values.begin(), &Point::y);
  return values;
}

}  // namespace gapsim::fit
