#pragma once

#include <span>
#include <string_view>

#include "sim/mpi/collectives/collective.hpp"
#include "sim/platform/collective_rules.hpp"

namespace gapsim {

struct Algorithm {
  Operation operation = Operation::barrier;
  std::string_view name;
  int open_mpi_number = 0;  ///< 0 if coll/tuned does not have it.
  Unfold unfold = nullptr;  ///< For intracommunicators of two members or more.
};

/// Every algorithm, indexed by AlgorithmId.
std::span<const Algorithm> algorithms();

/// The rule that decides a call from barrier to exscan on an intracommunicator.
const CollectiveRule& matching_rule(const CollectiveRules& rules, const Collective& call);

/// How to unfold any collective but neighbor_exchange; never null. Every member reaches the same
/// choice. Set call.rules to `rules` before unfolding.
Unfold select_algorithm(const CollectiveRules& rules, const Collective& call);

}  // namespace gapsim
