#pragma once

#include <optional>

#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {

/// A link, or both links of a node, whose messages alone are slower or faster than modelled.
struct Suspect {
  std::string name;  ///< "node 2 in", or "node 2".
  Slowdown slowdown;
  Slowdown elsewhere;
  std::vector<const Connection*> connections;

  /// Beyond what the rest of the network has too.
  [[nodiscard]] Seconds own_excess() const {
    return slowdown.excess - elsewhere.ratio() * slowdown.exposure;
  }
  /// Fills in the link, the ranks and the sizes.
  void describe(Finding& finding) const;
};

/// Nothing if the excess is spread over the whole network.
std::optional<Suspect> locate_slowdown(const Comparison& comparison);

void add_evidence(Finding& finding, const Connection& connection);

}  // namespace gapsim::validation
