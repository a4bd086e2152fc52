// In round k a member sends to the one k ahead and receives from the one k behind.
// Cost: (P - 1)(a + nb) for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_pairwise(const Collective& c, Schedule& s) {
  s.rounds(c.size - 1, [&](int k) {
    const int to = ahead(c, k + 1);
    const int from = behind(c, k + 1);
    sendrecv(c, s, to, block(c, to), from, incoming_block(c, from));
  });
}

}  // namespace gapsim::collectives
