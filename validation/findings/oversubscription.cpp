// Ranks that share a processor wait for their turn, in computations and in calls alike.

#include <fmt/core.h>

#include "sim/trace/summary.hpp"
#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {

void find_oversubscription(Inquiry& inquiry) {
  Finding finding{.advice =
                      "Record with at most one rank a core. The recorded computations "
                      "include waits for a processor, so every prediction from them is long."};
  std::size_t crowded = 0;
  for (const HostSummary& host : summarize_hosts(inquiry.comparison.trace())) {
    if (host.cpus.empty() || host.ranks.size() <= host.cpus.size()) {
      continue;
    }
    if (crowded++ == 0) {
      finding.summary = fmt::format("{} shared {} on {}.", counted(host.ranks.size(), "rank"),
                                    counted(host.cpus.size(), "processor"), host.name);
    }
    finding.ranks.insert(finding.ranks.end(), host.ranks.begin(), host.ranks.end());
  }
  if (crowded == 0) {
    return;
  }
  if (crowded > 1) {
    finding.summary +=
        fmt::format(" In all, {} had more ranks than processors.", counted(crowded, "host"));
  }
  finding.seconds =
      inquiry.cost(inquiry.explain_in_network(std::chrono::abs(inquiry.unexplained_in_network())));
  inquiry.report(std::move(finding));
}

}  // namespace gapsim::validation
