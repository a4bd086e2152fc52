// Each block goes around the ring to its owner, and is combined on the way.
// Cost: (P - 1)(a + (b + r)n/P) for n in all.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_scatter_ring(const Collective& c, Schedule& s) {
  s.rounds(c.size, [&](int k) {
    reduce_around_ring(c, s, k, behind(c, 1), [&](int member) { return block(c, member); });
  });
}

}  // namespace gapsim::collectives
