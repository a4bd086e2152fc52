// Each member of a binomial tree passes on its subtrees' blocks, the largest first.
// Cost: a lg P + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void scatter_binomial(const Collective& c, Schedule& s) {
  scatter_down_binomial(c, s, [&](int, int places) { return blocks(c, 0, places); });
}

}  // namespace gapsim::collectives
