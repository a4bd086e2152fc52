// The textbook's binomial tree, and MPICH's: blocking sends, to the largest subtree first.
// Cost: (a + nb) lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_binomial_farthest_first(const Collective& c, Schedule& s) {
  scatter_down_binomial(c, s, [&](int, int) { return c.bytes; });
}

}  // namespace gapsim::collectives
