// A sender that runs ever further ahead of its receiver.

#include <fmt/core.h>

#include "validation/findings/suspect.hpp"

namespace gapsim::validation {

void find_backlog(Inquiry& inquiry) {
  const std::deque<Connection>& connections = inquiry.comparison.traffic.connections;
  const auto growth_of = [](const Connection& one) { return one.backlog.climbs().growth; };
  const auto worst = std::ranges::max_element(connections, {}, growth_of);
  if (worst == connections.end() || !inquiry.matters(growth_of(*worst))) {
    return;
  }
  const Backlog::Climbs climbs = worst->backlog.climbs();
  const Backlog::Climb& climb = climbs.highest;
  const double rate = Seconds{climb.growth} / (climb.period.to - climb.period.from);
  const bool in_network = 2 * climb.in_network > climb.growth;
  Finding finding{
      .seconds = std::min(climbs.growth, inquiry.comparison.measured.time),
      .summary = fmt::format(
          "From {} on, rank {} runs ahead of rank {} by {} a second, and leads by {} more after "
          "{}{}. They queue {}.",
          time_text(climb.period.from), worst->source, worst->destination, time_text(Seconds{rate}),
          to_text(climb.growth), counted(climb.messages, "message"),
          climbs.count > 1 ? fmt::format(", in the worst of {} bursts", climbs.count) : "",
          in_network ? "for the network" : "at the receiver"),
      .advice = in_network
                    ? "Join or pace the messages, or give them a faster link. The prediction "
                      "depends on the platform's g, G and send_buffer, and hardly on L."
                    : "The receiver sets the pace, and MPI holds the surplus in its memory. Share "
                      "out its work, or bound the lead with an occasional MPI_Ssend.",
      .period = climbs.period,
      .figures = {{"onset_seconds", to_seconds(climbs.period.from)},
                  {"rate", rate},
                  {"sender", worst->source},
                  {"receiver", worst->destination}}};
  for (const Connection& connection : connections) {
    if (2 * growth_of(connection) >= climbs.growth) {
      add_evidence(finding, connection);
    }
  }
  inquiry.report(std::move(finding));
}

}  // namespace gapsim::validation
