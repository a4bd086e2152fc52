// Capture corrects a clock's offset and steady drift. What is left shows as messages that arrive
// before they were sent, or as a drift that no quartz has: a step, spread over the run.

#include <fmt/core.h>

#include "sim/trace/summary.hpp"
#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {
namespace {

constexpr double greatest_natural_drift = 1e-3;

struct ClockSigns {
  std::uint64_t messages = 0;
  std::uint64_t early = 0;
  Duration earliest_by{};
  Period period;
};

/// The early messages into and out of each host, beyond what its alignment allows for.
std::vector<ClockSigns> signs_by_host(const Comparison& comparison,
                                      const std::vector<HostSummary>& hosts) {
  const std::vector<std::int32_t> host_of = comparison.trace().recorded_nodes();
  std::vector<ClockSigns> signs(hosts.size());
  for (const Connection& connection : comparison.traffic.connections) {
    const std::array ends{host_of[connection.source], host_of[connection.destination]};
    const Duration allowed = hosts[ends[0]].clock_error + hosts[ends[1]].clock_error + 1us;
    for (const std::int32_t host : ends) {
      signs[host].messages += connection.messages;
      if (ends[0] != ends[1] && connection.earliest_by > allowed) {
        signs[host].early += connection.early;
        signs[host].earliest_by = std::max(signs[host].earliest_by, connection.earliest_by);
        signs[host].period.add(connection.early_period);
      }
    }
  }
  return signs;
}

Seconds drift_of(const HostSummary& host, double usual, Seconds run) {
  const double drift = std::abs(host.clock_drift - usual);
  return drift > greatest_natural_drift && drift * run > 4 * host.clock_error ? drift * run : 0s;
}

/// If the reference clock is the faulty one, all others seem to drift alike.
double usual_drift(const std::vector<HostSummary>& hosts) {
  std::vector<double> drifts(hosts.size());
  std::ranges::transform(hosts, drifts.begin(), &HostSummary::clock_drift);
  std::ranges::sort(drifts);
  return hosts.size() < 3 ? 0 : drifts[drifts.size() / 2];
}

}  // namespace

void find_clock_faults(Inquiry& inquiry) {
  const std::vector<HostSummary> hosts = summarize_hosts(inquiry.comparison.trace());
  if (hosts.size() < 2) {
    return;
  }
  const std::vector<ClockSigns> signs = signs_by_host(inquiry.comparison, hosts);
  const double usual = usual_drift(hosts);
  const auto suspicion = [&](std::size_t host) {
    return std::pair{drift_of(hosts[host], usual, inquiry.comparison.measured.time),
                     signs[host].early};
  };
  std::size_t worst = 0;
  for (std::size_t host = 1; host < hosts.size(); ++host) {
    worst = suspicion(host) >= suspicion(worst) ? host : worst;
  }
  const auto [drift, early] = suspicion(worst);
  if (drift == 0s && early == 0) {
    return;
  }

  const ClockSigns& seen = signs[worst];
  Finding finding{
      .seconds = std::max<Seconds>(drift, seen.earliest_by),
      .summary = fmt::format("The clock of {} disagrees with the others.", hosts[worst].name),
      .advice =
          "Keep that host's clock from being stepped or slewed, and record again. Until "
          "then, trust no time that spans two hosts.",
      .ranks = hosts[worst].ranks,
      .period = seen.period,
      .figures = {{"early_messages", early}, {"drift", hosts[worst].clock_drift - usual}}};
  // Two hosts that only disagree with each other are equally suspect.
  for (std::size_t host = 0; host < worst && drift == 0s; ++host) {
    if (suspicion(host) == suspicion(worst)) {
      finding.summary =
          fmt::format("The clocks of {} and {} disagree.", hosts[host].name, hosts[worst].name);
      std::ranges::copy(hosts[host].ranks, std::back_inserter(finding.ranks));
      break;
    }
  }
  if (drift > 0s) {
    finding.summary += fmt::format(" It moved by {} during the run.", time_text(drift));
  }
  if (early > 0) {
    finding.summary += fmt::format(" {} seem to arrive before they were sent, by up to {}.",
                                   counted(early, "message"), to_text(seen.earliest_by));
  }
  // Any of the host's messages may be misjudged by as much.
  const Seconds doubt = finding.seconds * static_cast<double>(seen.messages);
  finding.seconds =
      std::max(finding.seconds, std::chrono::abs(inquiry.cost(inquiry.explain_in_network(
                                    inquiry.unexplained_in_network() > 0s ? doubt : -doubt))));
  inquiry.report(std::move(finding));
}

}  // namespace gapsim::validation
