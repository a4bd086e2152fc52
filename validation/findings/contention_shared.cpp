// The program's own messages, slowed by meeting on a link. Each connection is charged to the
// busiest shared link on its route, and the worst link of each role is reported.

#include <fmt/core.h>

#include "validation/findings/suspect.hpp"

namespace gapsim::validation {
namespace {

constexpr double least_sharing = 0.1;  ///< Of the time that messages hold the link.

struct Bottleneck {
  std::uint32_t link = 0;
  std::vector<const Connection*> connections;
  Slowdown slowdown;
  Seconds modelled{};  ///< What the model has the worst-hit receiver lose.
  Seconds beyond{};    ///< The run time that its messages cost beyond the model.

  [[nodiscard]] Seconds measured() const { return modelled + beyond; }
};

std::optional<std::uint32_t> busiest_shared_link(const Connection& connection, const Links& links) {
  std::optional<std::uint32_t> busiest;
  for (const std::uint32_t link : connection.links) {
    const LinkUse& use = links.all()[link];
    if (use.shared > least_sharing * use.held &&
        (!busiest || use.busy() > links.all()[*busiest].busy())) {
      busiest = link;
    }
  }
  return busiest;
}

std::vector<Bottleneck> bottlenecks_of(const Inquiry& inquiry) {
  const Traffic& traffic = inquiry.comparison.traffic;
  std::vector<Bottleneck> bottlenecks(traffic.links.all().size());
  for (const Connection& connection : traffic.connections) {
    if (inquiry.collectives_differ && 2 * connection.in_collectives > connection.messages) {
      continue;
    }
    if (const auto link = busiest_shared_link(connection, traffic.links)) {
      bottlenecks[*link].link = *link;
      bottlenecks[*link].connections.push_back(&connection);
      bottlenecks[*link].slowdown += connection.slowdown;
    }
  }
  std::erase_if(bottlenecks, [](const Bottleneck& one) { return one.connections.empty(); });
  for (Bottleneck& bottleneck : bottlenecks) {
    std::map<Rank, Seconds> lost;
    for (const Connection* connection : bottleneck.connections) {
      bottleneck.modelled =
          std::max(bottleneck.modelled, lost[connection->destination] += connection->queueing);
    }
  }
  return bottlenecks;
}

/// The excess on its connections, beyond what the rest of the network has too.
Seconds own_excess(const Bottleneck& bottleneck, const Slowdown& all, const Inquiry& inquiry) {
  const Slowdown elsewhere{all.excess - bottleneck.slowdown.excess,
                           all.exposure - bottleneck.slowdown.exposure};
  const double usual = elsewhere.exposure > all.exposure / 10 ? elsewhere.ratio() : 0;
  const Seconds excess = bottleneck.slowdown.excess - usual * bottleneck.slowdown.exposure;
  const Seconds left = inquiry.unexplained_in_network();
  return std::clamp(excess, std::min<Seconds>(left, 0s), std::max<Seconds>(left, 0s));
}

Finding describe_bottleneck(const Bottleneck& worst, std::size_t alike,
                            const Comparison& comparison) {
  constexpr std::array roles{"the outgoing link", "the incoming link", "the uplink", "the channel"};
  constexpr std::array remedies{
      "Spread the sends over time, or pass the data down a tree.",
      "Stagger the senders, or gather up a tree.",
      "Put ranks that talk to each other on one switch.",
      "Send less within the node at once, or spread its ranks over more nodes."};
  const LinkUse& link = comparison.traffic.links.all()[worst.link];
  const auto role = static_cast<std::size_t>(link.role);
  const double explained = std::min(worst.modelled / worst.measured(), 1.0);
  Finding finding{.seconds = std::min<Seconds>(worst.measured(), comparison.measured.time),
                  .advice = remedies[role],
                  .link = comparison.traffic.links.name(worst.link),
                  .period = link.sharing,
                  .figures = {{"explained_share", explained}},
                  .view = View::link_load};
  finding.summary = fmt::format(
      "Messages meet on {} '{}', and those of {} take longer than each would alone. The {} model "
      "explains {:.0f}% of that.",
      roles[role], finding.link, counted(worst.connections.size(), "connection"),
      name_of(comparison.network), 100 * explained);
  if (alike > 0) {
    finding.summary += fmt::format(" It is much the same on {}.", counted(alike, "other link"));
  }
  if (explained < 0.75) {
    finding.advice += comparison.network == NetworkModel::loggp
                          ? " Predict with --network links, which shares links."
                          : " The rest points to foreign traffic on that link.";
  }
  for (const Connection* connection : worst.connections) {
    add_evidence(finding, *connection);
  }
  return finding;
}

}  // namespace

void find_shared_links(Inquiry& inquiry) {
  const Traffic& traffic = inquiry.comparison.traffic;
  const Slowdown all = traffic.slowdown();
  std::map<LinkRole, std::vector<Bottleneck>> by_role;
  for (Bottleneck& bottleneck : bottlenecks_of(inquiry)) {
    bottleneck.beyond = inquiry.cost(own_excess(bottleneck, all, inquiry));
    by_role[traffic.links.all()[bottleneck.link].role].push_back(std::move(bottleneck));
  }
  for (const auto& [role, bottlenecks] : by_role) {
    const Bottleneck& worst = *std::ranges::max_element(bottlenecks, {}, &Bottleneck::measured);
    if (worst.measured() <= 0s || !inquiry.matters(worst.measured())) {
      continue;
    }
    const auto alike = std::ranges::count_if(
        bottlenecks, [&](const Bottleneck& one) { return 2 * one.measured() > worst.measured(); });
    inquiry.explain_in_network(std::max<Seconds>(own_excess(worst, all, inquiry), 0s));
    inquiry.report(describe_bottleneck(worst, alike - 1, inquiry.comparison));
  }
}

}  // namespace gapsim::validation
