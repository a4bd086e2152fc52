// Messages that fit the model up to some moment, and less well from then on. Each family of
// operations is compared only with itself, so a new phase of the program is no drift.

#include <fmt/core.h>

#include "validation/findings/suspect.hpp"

namespace gapsim::validation {
namespace {

constexpr double least_change = 0.15;
constexpr double least_side = 0.05;  ///< Of the exposure, before and after.
constexpr std::size_t stretches = 4;

struct Change {
  std::size_t bin = 0;
  Slowdown before;
  Slowdown after;

  /// The excess after the onset, beyond the ratio before it.
  [[nodiscard]] Seconds added() const { return after.excess - before.ratio() * after.exposure; }
};

/// The least-squares fit of two ratios.
std::optional<Change> best_change(std::span<const Slowdown> series) {
  const Slowdown all = sum_of(series);
  std::optional<Change> best;
  double best_gain = 0;
  for (Change change; change.bin < series.size(); change.before += series[change.bin++]) {
    change.after = {all.excess - change.before.excess, all.exposure - change.before.exposure};
    const double step = change.after.ratio() - change.before.ratio();
    const double gain =
        step * step * change.before.exposure.count() * change.after.exposure.count();
    if (gain > best_gain &&
        std::min(change.before.exposure, change.after.exposure) > least_side * all.exposure) {
      best_gain = gain;
      best = change;
    }
  }
  return best;
}

/// Whether the difference builds up in every stretch after the onset, unlike after one bad moment.
bool persists(const Change& change, std::span<const Slowdown> series) {
  std::array<Slowdown, stretches> parts;
  Seconds passed{};
  for (const Slowdown& bin : series.subspan(change.bin)) {
    const double position = (passed + bin.exposure / 2) / change.after.exposure;
    parts[std::min(static_cast<std::size_t>(position * stretches), stretches - 1)] += bin;
    passed += bin.exposure;
  }
  const double step = change.after.ratio() - change.before.ratio();
  return std::ranges::all_of(parts, [&](const Slowdown& part) {
    return part.exposure > 0s && (part.ratio() - change.before.ratio()) / step > 1.0 / 3;
  });
}

Finding describe_change(const Change& change, Seconds cost, const Comparison& comparison) {
  const Period period{comparison.traffic.bins.start(change.bin), comparison.measured.time};
  const double rate = cost / (period.to - period.from);
  Finding finding{.seconds = cost,
                  .advice =
                      "Look for what changed then: a link's rate, another job's traffic, a "
                      "node's clock rate. No one platform fits both parts of this run.",
                  .period = period,
                  .figures = {{"onset_seconds", to_seconds(period.from)}, {"rate", rate}},
                  .view = View::error_over_time};
  const std::optional<Suspect> suspect = locate_slowdown(comparison);
  if (suspect) {
    suspect->describe(finding);
  }
  finding.summary = fmt::format(
      "From {} on, the real run {} the model by {} a second. Messages {} have become {}.",
      to_text(period.from), rate > 0 ? "falls behind" : "gains on",
      time_text(Seconds{std::abs(rate)}),
      suspect ? fmt::format("through '{}'", suspect->name) : "all over the network",
      rate > 0 ? "slower" : "faster");
  return finding;
}

}  // namespace

void find_change_over_time(Inquiry& inquiry) {
  std::optional<Change> largest;
  Seconds total{};
  for (const auto& [family, series] : inquiry.comparison.traffic.over_time) {
    const std::optional<Change> change = best_change(series);
    Seconds& unexplained = inquiry.unexplained(family);
    if (!change || unexplained == 0s ||
        std::abs(change->after.ratio()) < 2 * std::abs(change->before.ratio()) ||
        std::abs(change->after.ratio() - change->before.ratio()) < least_change ||
        !persists(*change, series)) {
      continue;
    }
    const Seconds added = unexplained * std::clamp(change->added() / unexplained, 0.0, 1.0);
    if (!inquiry.matters(inquiry.cost(added))) {
      continue;
    }
    unexplained -= added;
    total += added;
    if (!largest || std::chrono::abs(added) > std::chrono::abs(largest->added())) {
      largest = change;
    }
  }
  if (largest) {
    inquiry.report(describe_change(*largest, inquiry.cost(total), inquiry.comparison));
  }
}

}  // namespace gapsim::validation
