// In LogGP a rank's own messages queue, out and in, and nothing else is shared.

#include <fmt/format.h>

#include "sim/fit/verdict.hpp"

namespace gapsim::fit {

Verdict contention_verdict(const Evidence& evidence) {
  struct Pattern {
    const char* key;
    const char* label;
    const std::optional<Sharing>& sharing;
    bool queues;  ///< According to LogGP.
  };
  const Behaviour& seen = evidence.seen;
  const std::array<Pattern, 5> patterns{
      {{"fan_out", "from one rank", seen.fan_out, true},
       {"fan_in", "to one rank", seen.fan_in, true},
       {"exchange", "both ways", seen.exchange, false},
       {"pairs", "in unrelated pairs", seen.pairs, false},
       {"shared_interface", "between two nodes", seen.shared_interface, false}}};

  Verdict verdict{"What do messages contend for?"};
  verdict.plot = {"Several messages of " + size_text(seen.lone.x) + " at once",
                  {},
                  {"time, against one message alone"},
                  {{"measured", Plot::Mark::bars}, {"LogGP", Plot::Mark::bars}}};
  std::vector<std::string> results;
  bool holds = true;
  for (const auto& [key, label, sharing, queues] : patterns) {
    if (!sharing) {
      continue;
    }
    const double expected = queues ? sharing->messages : 1;
    const bool agrees = std::abs(sharing->slowdown / expected - 1) < 0.25;
    holds = holds && agrees;
    results.push_back(fmt::format("{} {} take {:.2f} times as long{}", sharing->messages, label,
                                  sharing->slowdown,
                                  agrees ? "" : fmt::format(" (LogGP: {})", expected)));
    verdict.numbers.emplace_back(fmt::format("{}_times", key), sharing->slowdown);
    const auto place = static_cast<double>(verdict.plot.x.categories.size());
    verdict.plot.x.categories.push_back(fmt::format("{} {}", sharing->messages, label));
    verdict.plot.series[0].points.push_back({place, sharing->slowdown});
    verdict.plot.series[1].points.push_back({place, expected});
  }
  if (results.empty()) {
    return verdict;
  }
  verdict.conclude(holds, fmt::format("Against one message of {}: {}.", size_text(seen.lone.x),
                                      fmt::join(results, "; ")));
  if (seen.fan_out_first) {
    verdict.answer += seen.fan_out_first->is_contended()
                          ? " Messages to different peers interleave."
                          : " Messages to different peers do not delay the first.";
  }
  if (!seen.pairs) {
    verdict.answer +=
        fmt::format(" The other patterns need 4 {}.",
                    evidence.timings.scope == Scope::within_node ? "ranks on a node" : "nodes");
  }
  return verdict;
}

}  // namespace gapsim::fit
