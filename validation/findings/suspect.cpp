// Each candidate claims that its connections share one slowdown and all others have none. The best
// least-squares fit wins, if it is clearly better than one slowdown for the whole network.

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
  Slowdown all;
  for (const Connection& connection : traffic.connections) {
    all += connection.slowdown;
    for (const std::size_t candidate : candidates_of(connection, comparison)) {
      candidates[candidate] += connection.slowdown;
    }
  }
  const auto best = static_cast<std::size_t>(std::ranges::max_element(candidates, {}, fit_of) -
                                             candidates.begin());
  const Slowdown& slowdown = candidates[best];
  const Slowdown elsewhere{all.excess - slowdown.excess, all.exposure - slowdown.exposure};
  if (fit_of(slowdown) <= 1.1 * fit_of(all) || slowdown.excess * all.excess.count() <= 0s ||
      std::abs(slowdown.ratio()) < 3 * std::abs(elsewhere.ratio())) {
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
