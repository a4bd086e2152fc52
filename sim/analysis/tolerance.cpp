#include "sim/analysis/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gapsim {
namespace {

constexpr double close_enough = 1.01;

struct Bracket {
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  double next = 0;  ///< Where a replay would tell most.

  [[nodiscard]] double width() const { return high / std::max(low, 1e-12); }
};

/// Where the line through two points reaches `time`.
double crossing(Point first, Point second, double time) {
  return second.y > first.y
             ? first.x + (time - first.y) * (second.x - first.x) / (second.y - first.y)
             : std::numeric_limits<double>::infinity();
}

Bracket bracket_of(const std::vector<Point>& points, double time) {
  const auto above = std::ranges::find_if(points, [&](Point point) { return point.y >= time; });
  const auto below = above - 1;
  Bracket bracket{below->x};
  if (below != points.begin()) {
    bracket.high = crossing(below[-1], *below, time);
  }
  if (above == points.end()) {
    // No run with a message is shorter than its latency.
    bracket.next = std::min(bracket.high, time);
    return bracket;
  }
  if (above + 1 != points.end()) {
    bracket.high = std::min(bracket.high, crossing(*above, above[1], time));
  }
  bracket.low = crossing(*below, *above, time);
  // Shared links can bend the curve the other way.
  const bool bounded = bracket.high < above->x && bracket.high * close_enough >= bracket.low;
  bracket.high = bounded ? std::max(bracket.high, bracket.low) : above->x;
  bracket.next = bounded ? bracket.high : std::sqrt(std::max(bracket.low, 1e-12) * bracket.high);
  return bracket;
}

}  // namespace

LatencyCurve find_tolerances(std::vector<Point> known,
                             const std::function<double(double)>& time_with, int most_replays) {
  const double base = known.front().y;
  if (base <= 0) {
    return {known};
  }
  const auto replay_at = [&](double added) {
    known.insert(std::ranges::upper_bound(known, added, {}, &Point::x), {added, time_with(added)});
    --most_replays;
  };
  const double worst = base * (1 + tolerated_slowdowns.back());
  const auto reached = [&] { return std::ranges::max(known, {}, &Point::y).y >= worst; };
  if (!reached()) {
    replay_at(1.001 * bracket_of(known, worst).next);
  }
  if (!reached() && known.back().x < worst) {
    replay_at(std::min(4 * known.back().x, 1.001 * worst));
  }
  if (!reached() && known.back().x < worst) {
    replay_at(1.001 * worst);
  }
  if (!reached()) {
    return {known};
  }

  std::array<Bracket, tolerated_slowdowns.size()> brackets;
  while (true) {
    std::ranges::transform(tolerated_slowdowns, brackets.begin(),
                           [&](double share) { return bracket_of(known, base * (1 + share)); });
    const Bracket widest = std::ranges::max(brackets, {}, &Bracket::width);
    if (most_replays <= 0 || widest.width() <= close_enough) {
      break;
    }
    replay_at(widest.next);
  }
  LatencyCurve curve{known};
  for (std::size_t index = 0; index < brackets.size(); ++index) {
    curve.tolerances.push_back({tolerated_slowdowns[index], from_seconds(brackets[index].low),
                                from_seconds(brackets[index].high)});
  }
  return curve;
}

}  // namespace gapsim
