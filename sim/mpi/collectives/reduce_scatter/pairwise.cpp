// MPICH's for large buffers: in round k a member sends the one k ahead its block.
// Cost: (P - 1)(a + (b + r)n/P) for n in all.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_scatter_pairwise(const Collective& c, Schedule& s) {
  s.rounds(c.size - 1, [&](int k) {
    const int to = ahead(c, k + 1);
    sendrecv(c, s, to, block(c, to), behind(c, k + 1), block(c, c.self));
    s.combine(block(c, c.self));
  });
}

}  // namespace gapsim::collectives
