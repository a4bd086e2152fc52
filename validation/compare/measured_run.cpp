#include "validation/compare/measured_run.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim {

MeasuredRun measure_run(const Trace& trace) {
  if (!trace.measured()) {
    throw InputError{{trace.directory().string()},
                     "the trace holds no measured times to compare with",
                     "record a real run with 'gapsim capture'; 'gapsim simulate' takes any trace"};
  }
  Nanoseconds origin = Nanoseconds::max();
  std::vector<Nanoseconds> ends(trace.ranks(), Nanoseconds::min());
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    for (MeasuredCursor cursor{trace, rank}; cursor.next() != nullptr;) {
      ends[rank] = cursor.end();
      origin = std::min(origin, cursor.end());
    }
  }
  MeasuredRun run;
  for (const Nanoseconds end : ends) {
    run.ends.emplace_back(std::max(end, origin) - origin);
  }
  run.time = std::ranges::max(run.ends);
  return run;
}

double relative_error(Duration predicted, Duration measured) {
  return to_seconds(predicted - measured) / to_seconds(std::max(measured, Duration{1}));
}

}  // namespace gapsim
