// Costs as functions of size. Sizes are drawn at random, so that powers of two get no special
// treatment, and every round visits them in a new order, so that a slow change in the machine
// spreads over all sizes instead of bending the curve.

#include <algorithm>
#include <cmath>
#include <map>

#include "capture/benchmark/clock.hpp"
#include "capture/benchmark/survey.hpp"
#include "sim/fit/statistics.hpp"

namespace gapsim::benchmark {
namespace {

constexpr int rounds = 48;
constexpr std::size_t fewest_repeats = 3;
constexpr std::size_t repeats_before_judging = 9;
constexpr double tight_interval = 0.01;
constexpr double bend_worth_a_look = 0.05;
/// Measured in every round, however steady, to show how the machine changes over time.
constexpr int sentinel_bytes = 8;

struct Point {
  Trial trial;
  std::vector<double> seconds;
  double spent = 0;
  bool settled = false;
};

class Curves {
 public:
  explicit Curves(Survey& survey) : survey_{survey}, start_{now()}, span_{survey.end() - start_} {
    choose_sizes();
  }

  void measure() {
    for (int round = 0; round < rounds && (round == 0 || now() < survey_.end()); ++round) {
      // Fast rounds are spread out, since a machine's moods last for seconds.
      compute_for(start_ + 0.9 * span_ * round / rounds - now());
      // Small messages are the noisiest, so they do not wait for a round that large ones delay.
      const double rounds_behind = (now() - start_) / span_ * rounds - round;
      for (int extra = round == 0 ? 2 : std::min(static_cast<int>(rounds_behind), 2); extra > 0;
           --extra) {
        visit_all(round, true);
      }
      visit_all(round, false);
      survey_.flush_if_due();
      if (round % 8 == 7 && round < rounds / 2) {
        add_sizes_at_bends();
      }
      if (std::ranges::all_of(points_, &Point::settled)) {
        return;
      }
    }
  }

 private:
  [[nodiscard]] bool is_cheap(double bytes) const { return survey_.one_way(bytes) < span_ / 2000; }

  int draw_between(double low, double high) {
    std::uniform_real_distribution exponent{std::log(low), std::log(high)};
    return static_cast<int>(std::exp(exponent(survey_.random)));
  }

  void add_round_trip(int bytes) { points_.push_back({{Experiment::round_trip, bytes}}); }

  void add_overheads(int bytes) {
    const double arrival = 4 * survey_.one_way(0) + 1.25 * survey_.one_way(bytes) +
                           std::min(8 * survey_.one_way(bytes), 200e-6);
    points_.push_back({{Experiment::isend, bytes}});
    points_.push_back({{Experiment::receive, bytes, 1, arrival}});
  }

  void add_train(int bytes) {
    constexpr int length = 16;
    if (is_cheap(bytes)) {
      points_.push_back({{Experiment::train, bytes, length}});
    }
  }

  void choose_sizes() {
    // Even a short run must see well past the eager limit, or the handshake would pass for G.
    const int past_eager = std::min(4 * survey_.eager_limit, survey_.affordable(span_ / 16));
    const int largest =
        std::min(largest_message, std::max(survey_.affordable(span_ / 120),
                                           survey_.eager_limit < largest_message ? past_eager : 0));
    for (int copy = 0; copy < 6; ++copy) {
      add_round_trip(sentinel_bytes);
    }
    add_round_trip(largest);
    add_round_trip(0);
    add_overheads(0);
    points_.push_back({{Experiment::post}});
    for (double low = largest / 2.0; low >= 1; low /= 2) {
      choose_in_octave(low);
    }
    for (const int limit : {survey_.inline_limit, survey_.eager_limit}) {
      if (limit < largest) {
        add_round_trip(limit);
        add_round_trip(limit + 1);
        add_overheads(limit);
      }
    }
  }

  void choose_in_octave(double low) {
    const int sizes = low < 32 ? 1 : is_cheap(low) ? 5 : 3;
    for (int slice = 0; slice < sizes; ++slice) {
      const int bytes = draw_between(low * std::exp2(1.0 * slice / sizes),
                                     low * std::exp2((slice + 1.0) / sizes));
      add_round_trip(bytes);
      const bool eager = bytes <= survey_.eager_limit;
      if (eager ? slice % 2 == 0 : slice == 0 && is_cheap(low)) {
        add_overheads(bytes);
      }
      if (eager && slice == 0) {
        add_train(bytes);
      }
    }
  }

  [[nodiscard]] bool is_due(const Point& point, int round) const {
    const std::size_t repeats = point.seconds.size();
    if (!survey_.fits(point.trial)) {
      // However late it is, a fit needs the small sizes once.
      return repeats == 0 && point.trial.experiment == Experiment::round_trip &&
             point.trial.bytes < 128;
    }
    if (point.settled && point.trial.bytes != sentinel_bytes) {
      return false;
    }
    const double allowance = span_ / 40 * (round + 1) / rounds;
    return point.spent < allowance ||
           (repeats < fewest_repeats && static_cast<std::size_t>(round) >= 3 * repeats);
  }

  void visit_all(int round, bool cheap_only) {
    const double stop = now() + span_ / 16;
    std::ranges::shuffle(points_, survey_.random);
    for (Point& point : points_) {
      const bool wanted =
          !cheap_only || (is_cheap(1.0 * point.trial.bytes * point.trial.count) && now() < stop);
      if (wanted && is_due(point, round)) {
        visit(point);
      }
    }
  }

  void visit(Point& point) {
    const double start = now();
    // The previous trial may have emptied the caches, or the library's pools.
    if (survey_.one_way(point.trial.bytes) < std::min(500e-6, span_ / 10000)) {
      survey_.rehearse(point.trial);
    }
    point.seconds.push_back(survey_.measure(point.trial).seconds);
    point.spent += now() - start;
    point.settled = point.seconds.size() >= repeats_before_judging &&
                    fit::median_uncertainty(point.seconds) < tight_interval;
  }

  /// Looks on both sides of the sizes that lie furthest from the line through their neighbours.
  void add_sizes_at_bends() {
    constexpr std::size_t most_bends = 5;
    std::map<int, const Point*> by_size;
    for (const Point& point : points_) {
      if (point.trial.experiment == Experiment::round_trip && !point.seconds.empty()) {
        by_size[point.trial.bytes] = &point;
      }
    }
    const std::vector<std::pair<int, const Point*>> curve{by_size.begin(), by_size.end()};
    std::multimap<double, std::array<int, 3>, std::greater<>> bends;
    for (std::size_t middle = 2; middle + 1 < curve.size(); ++middle) {
      const auto [low, before] = curve[middle - 1];
      const auto [bytes, point] = curve[middle];
      const auto [high, after] = curve[middle + 1];
      const double line = std::lerp(fit::median(before->seconds), fit::median(after->seconds),
                                    1.0 * (bytes - low) / (high - low));
      const double bend = std::abs(fit::median(point->seconds) / line - 1) -
                          fit::median_uncertainty(point->seconds);
      if (bend > bend_worth_a_look && bytes - low > 1 && high - bytes > 1) {
        bends.emplace(bend, std::array{low, bytes, high});
      }
    }
    for (std::size_t added = 0; const auto& [bend, sizes] : bends) {
      if (added++ < most_bends) {
        add_round_trip(draw_between(sizes[0] + 1, sizes[1]));
        add_round_trip(draw_between(sizes[1] + 1, sizes[2]));
      }
    }
  }

  Survey& survey_;
  double start_;
  double span_;
  std::vector<Point> points_;
};

}  // namespace

void measure_curves(Survey& survey) { Curves{survey}.measure(); }

}  // namespace gapsim::benchmark
