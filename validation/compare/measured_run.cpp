#include "validation/compare/measured_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/network/paths.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim::validation {
namespace {

/// Runs of one program differ a little, as when it iterates to convergence.
constexpr double tolerated_difference = 0.05;

struct Volume {
  std::uint64_t messages = 0;
  std::uint64_t collectives = 0;
  std::uint64_t bytes = 0;
};

Volume volume_of(const Trace& trace) {
  Volume volume;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    Cursor cursor{trace, rank};
    while (const Call* call = cursor.next()) {
      const bool sends =
          call->operation == Operation::send || call->operation == Operation::sendrecv;
      const bool collective = is_collective(call->operation);
      volume.messages += sends ? 1 : 0;
      volume.collectives += collective ? 1 : 0;
      volume.bytes += sends || collective ? count(call->bytes) : 0;
    }
  }
  return volume;
}

}  // namespace

MeasuredRun measure_run(const Trace& trace) {
  const Location where{trace.directory().string()};
  if (!trace.measured()) {
    throw InputError{where, "the trace holds no measured times to compare with",
                     "validate a run that 'gapsim capture' recorded, or name one with --against"};
  }
  MeasuredRun run{.origin = Nanoseconds::max()};
  std::vector<Nanoseconds> ends(trace.ranks(), Nanoseconds::min());
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    MeasuredCursor cursor{trace, rank};
    if (cursor.next() == nullptr) {
      continue;
    }
    run.origin = std::min(run.origin, cursor.end());
    while (cursor.next() != nullptr) {
    }
    ends[rank] = cursor.end();
  }
  for (const Nanoseconds end : ends) {
    const Nanoseconds length = std::max(end, run.origin) - run.origin;
    if (length > std::chrono::duration_cast<Nanoseconds>(horizon)) {
      throw InputError{where, "the measured run passes 53 days, the most that gapsim's clock holds",
                       "check the ranks' clocks with 'gapsim info'"};
    }
    run.ends.emplace_back(length);
  }
  run.time = std::ranges::max(run.ends);
  if (run.time == Duration::zero()) {
    throw InputError{where, "the measured run ends as it starts",
                     "record a run that gets past MPI_Init"};
  }
  return run;
}

void check_correspondence(const Trace& trace, const Trace& other) {
  const Location where{other.directory().string()};
  if (!other.complete() && trace.complete()) {
    throw InputError{where, "this run was cut short, so its time is not the program's",
                     "compare with a run that reached MPI_Finalize"};
  }
  const auto require = [&](std::string_view noun, std::uint64_t own, std::uint64_t others,
                           double tolerance) {
    if (static_cast<double>(std::max(own, others)) >
        (1 + tolerance) * static_cast<double>(std::min(own, others))) {
      throw InputError{
          where,
          fmt::format("this run does not correspond to {}: it has {}, not {}",
                      trace.directory().string(), counted(others, noun), with_commas(own)),
          "compare runs of the same program, input and number of ranks"};
    }
  };
  require("rank", trace.ranks(), other.ranks(), 0);
  const Volume own = volume_of(trace);
  const Volume others = volume_of(other);
  require("message", own.messages, others.messages, tolerated_difference);
  require("collective call", own.collectives, others.collectives, tolerated_difference);
  require("byte", own.bytes, others.bytes, tolerated_difference);
}

}  // namespace gapsim::validation
