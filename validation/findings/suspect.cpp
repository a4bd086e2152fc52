// Each candidate claims that its connections share one slowdown, and all others a much smaller one.
// The best least-squares fit wins, if it explains most of the differences between connections.

#include "validation/findings/suspect.hpp"

#include <fmt/core.h>

namespace gapsim::validation {
namespace {

/// The squares that one common ratio explains, with each connection weighted by its exposure.
double fit_of(const Slowdown& slowdown) { return slowdown.excess.count() * slowdown.ratio(); }

/// Candidates are the links, and then the nodes.
std::vector<std::size_t> candidates_of(const Connection& connection, const Comparison& comparison) {
  std::vector<std::size_t> candidates{connection.links.begin(), connection.links.end()};
  const std::vector<NodeId>& nodes = comparison.scenario.placement.node_of_rank;
  if (nodes[connection.source] != nodes[connection.destination]) {
    for (const Rank rank : {connection.source, connection.destination}) {
      candidates.push_back(comparison.traffic.links.all().size() + nodes[rank]);
    }
  }
  return candidates;
}

/// Links that carry the very same connections cannot be told apart.
std::string name_of(std::size_t best, const std::vector<Slowdown>& candidates, const Links& links) {
  if (best >= links.all().size()) {
    return fmt::format("node {}", best - links.all().size());
  }
  std::string name;
  for (std::uint32_t link = 0; link < links.all().size(); ++link) {
    if (candidates[link].excess == candidates[best].excess &&
        candidates[link].exposure == candidates[best].exposure) {
      name += (name.empty() ? "" : " or ") + links.name(link);
    }
  }
  return name;
}

}  // namespace

void add_evidence(Finding& finding, const Connection& connection) {
  finding.ranks.insert(finding.ranks.end(), {connection.source, connection.destination});
  finding.sizes.add(connection.sizes);
}

void Suspect::describe(Finding& finding) const {
  finding.link = name;
  for (const Connection* connection : connections) {
    add_evidence(finding, *connection);
  }
}

std::optional<Suspect> locate_slowdown(const Comparison& comparison) {
  const Traffic& traffic = comparison.traffic;
  std::vector<Slowdown> candidates(traffic.links.all().size() + 1 +
                                   std::ranges::max(comparison.scenario.placement.node_of_rank));
  const Slowdown all = traffic.slowdown();
  double differences = -fit_of(all);
  for (const Connection& connection : traffic.connections) {
    differences += fit_of(connection.slowdown);
    for (const std::size_t candidate : candidates_of(connection, comparison)) {
      candidates[candidate] += connection.slowdown;
    }
  }
  const auto rest_of = [&](const Slowdown& part) {
    return Slowdown{all.excess - part.excess, all.exposure - part.exposure};
  };
  const auto gain_of = [&](const Slowdown& part) {
    const Slowdown rest = rest_of(part);
    const bool stands_out = rest.exposure > 1e-3 * all.exposure &&
                            part.excess.count() * all.excess.count() > 0 &&
                            std::abs(part.ratio()) > 2 * std::abs(rest.ratio());
    return stands_out ? fit_of(part) + fit_of(rest) - fit_of(all) : 0;
  };
  const auto best = static_cast<std::size_t>(std::ranges::max_element(candidates, {}, gain_of) -
                                             candidates.begin());
  const Slowdown& slowdown = candidates[best];
  const Slowdown elsewhere = rest_of(slowdown);
  if (gain_of(slowdown) <= 0 || 2 * gain_of(slowdown) < differences) {
    return std::nullopt;
  }
  Suspect suspect{name_of(best, candidates, traffic.links), slowdown, elsewhere};
  for (const Connection& connection : traffic.connections) {
    if (std::ranges::count(candidates_of(connection, comparison), best) > 0) {
      suspect.connections.push_back(&connection);
    }
  }
  return suspect;
}

}  // namespace gapsim::validation
