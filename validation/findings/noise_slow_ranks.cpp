// A few ranks that compute for much longer than the rest, and not because of a stall.

#include <fmt/core.h>

#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {

void find_slow_ranks(Inquiry& inquiry) {
  constexpr double clearly_slower = 1.25;
  std::vector<Seconds> computing = inquiry.comparison.computing;
  for (const Outlier& outlier : inquiry.comparison.outliers) {
    computing[outlier.rank] -= outlier.in_call ? Duration{} : outlier.length;
  }
  std::vector<Seconds> sorted = computing;
  std::ranges::sort(sorted);
  const Seconds usual = sorted[(sorted.size() - 1) / 2];
  const Seconds extra = sorted.back() - usual;
  // A rank that has time to spare delays nobody.
  const bool holds_up_others = 2 * sorted.back() > inquiry.comparison.measured.time;
  if (!holds_up_others || sorted.back() < clearly_slower * usual || !inquiry.matters(extra)) {
    return;
  }
  std::vector<Rank> slow;
  for (Rank rank = 0; rank < std::ssize(computing); ++rank) {
    if (computing[rank] > usual + extra / 2) {
      slow.push_back(rank);
    }
  }
  if (slow.size() > std::max<std::size_t>(computing.size() / 4, 1)) {
    return;
  }
  inquiry.report(
      {.seconds = extra,
       .summary = fmt::format("Computation takes up to {} on {}, and {} on the median "
                              "rank.",
                              time_text(sorted.back()), ranks_text(slow), time_text(usual)),
       .advice = "If the ranks have equal work, check that node's clock rate and other "
                 "load, and record again: every prediction replays the difference.",
       .ranks = slow});
}

}  // namespace gapsim::validation
