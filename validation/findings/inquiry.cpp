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

}  // namespace

Inquiry::Inquiry(const Comparison& compared, double least_share)
    : comparison{compared},
      threshold{least_share},
      least_{std::max<Seconds>(threshold * Seconds{compared.measured.time}, 1ns)},
      shortfall_{compared.measured.time - compared.prediction.time},
      net_excess_{-compared.errors.computation.error} {
  std::ranges::transform(comparison.by_family, unexplained_.begin(), &Excess::time);
  Seconds gross = std::chrono::abs(net_excess_);
  for (const Seconds excess : unexplained_) {
    net_excess_ += excess;
    gross += std::chrono::abs(excess);
  }
  excesses_cancel_ = 2 * std::chrono::abs(net_excess_) <= gross;
}

// A second of excess delays the run by a second if ranks take turns, by 1/P if they lose it side by
// side, and not at all if it only shortens a wait. The run's error tells which it was, unless
// excesses of both signs cancel in it.
Seconds Inquiry::cost(Seconds excess) const {
  if (excesses_cancel_ || net_excess_ == 0s) {
    return excess / comparison.trace().ranks();
  }
  return excess * std::clamp(shortfall_ / net_excess_, 0.0, 1.0);
}

Seconds Inquiry::settle(Seconds excess, Seconds length) {
  const Seconds worth = std::min(length, std::max({cost(excess), shortfall_, Seconds{}}));
  shortfall_ -= worth;
  net_excess_ -= excess;
  return worth;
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
