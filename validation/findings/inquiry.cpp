#include "validation/findings/inquiry.hpp"

#include <fmt/core.h>

#include <numeric>

namespace gapsim::validation {
namespace {

template <class Times>
auto in_network(Times& by_family) {
  constexpr auto first = static_cast<std::size_t>(Operation::send);
  constexpr auto end = static_cast<std::size_t>(Operation::file_read);
  return std::span{by_family}.subspan(first, end - first);
}

/// A second of excess delays the run by a second if ranks take turns, by 1/P if they lose it side
/// by side, and not at all if it only shortens a wait. The run's error tells which it was, unless
/// excesses of both signs cancel in it.
double leverage_of(const Comparison& comparison) {
  Seconds net = -comparison.errors.computation.error;
  Seconds gross = std::chrono::abs(net);
  for (const Excess& family : comparison.by_family) {
    net += family.time;
    gross += std::chrono::abs(family.time);
  }
  if (2 * std::chrono::abs(net) <= gross) {
    return 1.0 / comparison.trace().ranks();
  }
  const Seconds shortfall = comparison.measured.time - comparison.prediction.time;
  return std::clamp(shortfall / net, 0.0, 1.0);
}

}  // namespace

Inquiry::Inquiry(const Comparison& compared, double threshold)
    : comparison{compared},
      least_{std::max<Seconds>(threshold * Seconds{compared.measured.time}, 1ns)},
      leverage_{leverage_of(compared)} {
  std::ranges::transform(comparison.by_family, unexplained_.begin(), &Excess::time);
}

Seconds Inquiry::unexplained_in_network() const {
  const auto families = in_network(unexplained_);
  return std::reduce(families.begin(), families.end());
}

Seconds Inquiry::explain_in_network(Seconds excess) {
  const Seconds all = unexplained_in_network();
  const double share = all.count() == 0 ? 0 : std::clamp(excess / all, 0.0, 1.0);
  for (Seconds& family : in_network(unexplained_)) {
    family *= 1 - share;
  }
  return share * all;
}

Seconds Inquiry::explain_by_trial(const Misfits& before, const Misfits& after) {
  Seconds taken{};
  for (std::size_t index = 0; index < operation_count; ++index) {
    const auto family = static_cast<Operation>(index);
    const Seconds share =
        unexplained(family) * std::max(misfit_removed(before, after, family), 0.0);
    unexplained(family) -= share;
    taken += share;
  }
  return taken;
}

std::string slowdown_text(double ratio) {
  if (ratio >= 1) {
    return fmt::format("{:.1f} times as long as", 1 + ratio);
  }
  return fmt::format("{:.0f}% {} than", 100 * std::min(std::abs(ratio), 1.0),
                     ratio < 0 ? "less time" : "longer");
}

}  // namespace gapsim::validation
