// A stall is a computation or a call that takes far longer than others at the same site. The ranks
// that wait for it inside a call stall with it, so outliers that overlap count as one.

#include <fmt/core.h>

#include <set>

#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {
namespace {

struct Stall {
  Outlier cause;
  Seconds seconds{};
};

std::vector<std::span<const Outlier>> overlapping(std::span<const Outlier> outliers) {
  std::vector<std::span<const Outlier>> groups;
  Duration end = Duration::min();
  for (const Outlier& outlier : outliers) {
    if (outlier.end - outlier.length >= end) {
      groups.emplace_back(&outlier, 1);
    } else {
      groups.back() = {groups.back().data(), groups.back().size() + 1};
    }
    end = std::max(end, outlier.end);
  }
  return groups;
}

/// A long computation on many ranks at once is a step of the program.
bool is_program_step(std::span<const Outlier> group, Rank ranks) {
  std::set<Rank> computing;
  for (const Outlier& outlier : group) {
    if (!outlier.in_call) {
      computing.insert(outlier.rank);
    }
  }
  return std::ssize(computing) > std::clamp(ranks / 2, 1, 8);
}

/// Of the ranks that lost about the whole time, the one that goes on first held up the others.
Stall stall_of(std::span<const Outlier> group, Inquiry& inquiry) {
  const Outlier& longest = *std::ranges::max_element(group, {}, &Outlier::length);
  Stall stall{longest};
  Seconds in_calls{};
  for (const Outlier& outlier : group) {
    in_calls += outlier.in_call ? outlier.length : Duration{};
    if (5 * Seconds{outlier.length} >= 4 * Seconds{longest.length} &&
        outlier.end < stall.cause.end) {
      stall.cause = outlier;
    }
  }
  stall.seconds =
      stall.cause.in_call ? inquiry.settle(in_calls, longest.length) : Seconds{stall.cause.length};
  return stall;
}

Finding describe_stalls(std::vector<Stall> stalls, Seconds total, const Trace& trace) {
  std::ranges::stable_sort(stalls, std::greater{}, &Stall::seconds);
  const Outlier& worst = stalls.front().cause;
  Finding finding{
      .seconds = total,
      .summary =
          fmt::format("Rank {} stalled for {} {} {}, at {}.", worst.rank, to_text(worst.length),
                      worst.in_call ? "in" : "before", trace.function_names()[worst.function],
                      time_text(worst.end - worst.length)),
      .advice = worst.in_call
                    ? "Look for other work on that node. A first message also pays for setting up "
                      "its connection. Record again, and compare the runs with --against."
                    : "Unless the program has extra work there, record again: every prediction "
                      "from this trace replays the stall as computation.",
      .period = {worst.end - worst.length, worst.end},
      .figures = {{"stalls", stalls.size()}, {"longest_seconds", to_seconds(worst.length)}}};
  for (const Stall& stall : stalls) {
    if (2 * stall.seconds >= stalls.front().seconds) {
      finding.ranks.push_back(stall.cause.rank);
    }
  }
  if (stalls.size() > 1) {
    finding.summary += fmt::format(" With {}, stalls cost {}.",
                                   counted(stalls.size() - 1, "shorter one"), time_text(total));
  }
  return finding;
}

}  // namespace

void find_stalls(Inquiry& inquiry) {
  const Trace& trace = inquiry.comparison.trace();
  std::vector<Stall> stalls;
  Seconds total{};
  for (const std::span<const Outlier> group : overlapping(inquiry.comparison.outliers)) {
    if (is_program_step(group, trace.ranks())) {
      continue;
    }
    total += stalls.emplace_back(stall_of(group, inquiry)).seconds;
    for (const Outlier& outlier : group) {
      Seconds& unexplained = inquiry.unexplained(family_of(outlier.purpose));
      if (outlier.in_call && unexplained > 0s) {
        unexplained -= std::min<Seconds>(outlier.length, unexplained);
      }
    }
  }
  if (inquiry.matters(total)) {
    inquiry.report(describe_stalls(std::move(stalls), total, trace));
  }
}

}  // namespace gapsim::validation
