// Real time that a replay gives no time at all.

#include <fmt/core.h>

#include <utility>

#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {

void find_unmodelled(Inquiry& inquiry) {
  const auto consider = [&](Operation family, std::string_view what, std::string advice) {
    const Seconds excess = std::exchange(inquiry.unexplained(family), {});
    if (inquiry.matters(inquiry.cost(excess))) {
      inquiry.report(
          {.seconds = inquiry.cost(excess),
           .summary = fmt::format("{} took {} a rank, and no time in the replay.", what,
                                  time_text(excess / inquiry.comparison.trace().ranks())),
           .advice = std::move(advice),
           .period = inquiry.comparison.by_family[static_cast<std::size_t>(family)].period,
           .view = View::parts});
    }
  };
  if (const auto& calls = inquiry.comparison.prediction.unmodelled; !calls.empty()) {
    consider(Operation::unmodelled,
             calls.size() == 1 ? calls.front().function
                               : fmt::format("{} and {}", calls.front().function,
                                             counted(calls.size() - 1, "other function")),
             "Add this time to predictions yourself. 'gapsim info' lists the calls.");
  }
  consider(Operation::tracer, "Writing the trace",
           "Record to a faster disk. The program itself does not spend this time.");
  consider(Operation::local, "Leaving MPI_Init, and calls that do not communicate,",
           "Record a longer run, in which they matter less. The split by operation names them.");
}

}  // namespace gapsim::validation
