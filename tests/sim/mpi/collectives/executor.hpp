// Runs collectives without time: enough to see who sends what, and whether all of them finish.

#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "sim/mpi/collectives/selection.hpp"
#include "tests/sim/mpi/collectives/case.hpp"

namespace gapsim::test {

using RankSet = std::bitset<128>;

struct Execution {
  std::string fault;                    ///< Empty if every rank finished and every message matched.
  std::vector<Traffic> traffic;         ///< For each sender, for each receiver.
  std::vector<RankSet> heard_from;      ///< For each rank, whose data could have reached it.
  std::vector<std::uint64_t> combined;  ///< Bytes, for each rank.
};

/// Every send waits for its receive, which is the strictest that MPI allows.
Execution execute(const Case& test, const CollectiveRules& rules);

/// One member's actions, window after window.
std::vector<Action> unfold_whole(const Collective& call, const CollectiveRules& rules);

CollectiveRules preset(std::string_view name);
/// `rules` with one algorithm for all calls of its operation.
CollectiveRules forcing(CollectiveRules rules, const Algorithm& algorithm, int segment = 0);

/// From barrier to exscan.
std::vector<Operation> chosen_operations();
bool is_rooted(Operation operation);
bool is_reduction(Operation operation);
std::string describe(const Case& test);

}  // namespace gapsim::test
