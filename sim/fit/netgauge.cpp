// The table of `netgauge -x loggp`, in microseconds. Its own L, g and G are not read: that L is
// half a round trip, and so already holds both overheads.

#include "sim/fit/sample_text.hpp"

namespace gapsim::fit {

SampleSet parse_netgauge(std::string_view text, const std::string& source, Scope scope) {
  constexpr double microsecond = 1e-6;
  SampleSet set{source, {{"tool", "netgauge"}}};
  double shortest = 1e9;
  for_each_line(text, source, [&](std::string_view line, const Location& where) {
    if (line.starts_with('#')) {
      return;
    }
    const Row row{line, " \t", where};
    row.require(8, "size n PRTT(1,0,s) PRTT(n,0,s) PRTT(n,d,s) L o_s o_r");
    const auto add = [&](Experiment experiment, double seconds, int count = 1) {
      set.samples.push_back({scope, experiment, row.bytes(0), count, 0, 0, seconds});
    };
    const double round_trip = row.seconds(2, microsecond);
    shortest = std::min(shortest, round_trip);
    add(Experiment::round_trip, round_trip);
    // netgauge answers a train with a full message, and gapsim with an empty one.
    add(Experiment::train, row.seconds(3, microsecond) - (round_trip - shortest) / 2, row.count(1));
    add(Experiment::send, row.seconds(6, microsecond));
    add(Experiment::receive, row.seconds(7, microsecond));
  });
  return set;
}

}  // namespace gapsim::fit
