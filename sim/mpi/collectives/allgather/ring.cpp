// Every block travels around the ring.
// Cost: (P - 1)(a + nb) for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_ring(const Collective& c, Schedule& s) {
  gather_around_ring(c, s, c.self, [&](int member) { return block(c, member); });
}

}  // namespace gapsim::collectives
