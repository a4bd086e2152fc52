// LogGP's o is one number: the same at every size, at every moment, and in every call.

#include <fmt/core.h>

#include <algorithm>

#include "sim/fit/statistics.hpp"
#include "sim/fit/verdict.hpp"

namespace gapsim::fit {
namespace {

using enum Plot::Unit;
using enum Plot::Mark;

/// Sizes up to this cost the same on any machine, so their samples can be pooled.
constexpr std::int64_t tiny = 8;
constexpr std::size_t fewest_samples = 20;

Curve over_time(const std::vector<Sample>& samples) {
  Curve series;
  for (const Sample& sample : samples) {
    if (sample.bytes <= tiny) {
      series.push_back({sample.at, sample.seconds});
    }
  }
  std::ranges::sort(series, {}, &Point::x);
  return series;
}

/// The slowest fifth of the run over the fastest, by their medians. Differences that the clock
/// cannot resolve do not count.
double wander(const Curve& series) {
  constexpr std::size_t windows = 5;
  constexpr double resolution = 20e-9;
  const std::size_t length = series.size() / windows;
  std::vector<double> levels;
  for (std::size_t window = 0; window < windows; ++window) {
    levels.push_back(median(heights(std::span{series}.subspan(window * length, length))));
  }
  const auto [low, high] = std::ranges::minmax(levels);
  return high - low < resolution ? 1 : high / std::max(low, resolution);
}

struct Modes {
  double fast = 0;
  double slow = 0;
  double slow_share = 0;
};

/// Two modes show as a jump in the quantiles that is wider than the spread on either side of it.
std::optional<Modes> find_modes(const std::vector<double>& times) {
  std::optional<Modes> found;
  double clearest = 1;
  for (int percent = 10; percent <= 90; percent += 5) {
    const double split = percent / 100.0;
    const auto span = [&](double from, double to) {
      return std::log(quantile(times, to) / quantile(times, from));
    };
    const double jump = span(split - 0.05, split + 0.05);
    const double rest = 1 - split;
    const double spread = span(split / 4, 3 * split / 4) + span(split + rest / 4, 1 - rest / 4);
    const double clarity = jump / std::max(1.5 * spread, std::log(1.25));
    if (clarity > clearest) {
      clearest = clarity;
      found = Modes{quantile(times, split / 2), quantile(times, 1 - rest / 2), rest};
    }
  }
  return found;
}

Curve at_most(const Curve& series, std::size_t points) {
  Curve few;
  for (std::size_t i = 0; i < series.size(); i += 1 + series.size() / points) {
    few.push_back(series[i]);
  }
  return few;
}

}  // namespace

Verdict stability_verdict(const Evidence& evidence) {
  Verdict verdict{"Is o constant, over sizes and over time?"};
  const Curve sends = over_time(evidence.timings.of(Experiment::send));
  const Curve round_trips = over_time(evidence.timings.of(Experiment::round_trip));
  if (sends.size() < fewest_samples || round_trips.size() < fewest_samples) {
    return verdict;
  }
  const Transport& transport = evidence.transport;
  const double largest =
      std::min(to_number(transport.eager_limit), evidence.timings.one_way().back().x);
  const double small_send = to_seconds(transport.cost(0_B).send_overhead);
  const double large_send = to_seconds(transport.cost(to_bytes(largest)).send_overhead);
  const double over_the_run = wander(sends);
  const std::optional<Modes> modes = find_modes(heights(round_trips));

  const bool constant = large_send < 1.5 * small_send && over_the_run < 1.25 && !modes;
  std::string answer = fmt::format(
      "{}. A send takes {} when empty and {} at {}, and moves by {:.0f}% over the run. ",
      constant ? "Yes" : "No", time_text(small_send), time_text(large_send), size_text(largest),
      100 * (over_the_run - 1));
  answer +=
      modes ? fmt::format("Small round trips have two modes, {} and {} ({:.0f}% of them).",
                          time_text(modes->fast), time_text(modes->slow), 100 * modes->slow_share)
            : "Small round trips have one mode.";
  verdict.conclude(constant, answer);
  verdict.numbers = {{"empty_send_seconds", small_send},
                     {"largest_eager_send_seconds", large_send},
                     {"change_over_time_percent", 100 * (over_the_run - 1)},
                     {"slow_mode_percent", modes ? 100 * modes->slow_share : 0}};
  verdict.plot = {
      "Messages of up to 8 B through the run",
      {"time into the calibration", seconds},
      {"time", seconds, true},
      {{"round trip", dots, at_most(round_trips, 400)}, {"MPI_Send", dots, at_most(sends, 400)}}};
  return verdict;
}

}  // namespace gapsim::fit
