// Open MPI's MPI_Ialltoall: all transfers at once, in the order of the members and without empty
// blocks.
// Cost: a + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_libnbc(const Collective& c, Schedule& s) {
  s.rounds(c.size - 1, [&](int k) {
    const int peer = other(c, k);
    irecv_unless_empty(s, peer, incoming_block(c, peer));
    isend_unless_empty(s, peer, block(c, peer));
  });
  wait_round(s);
}

}  // namespace gapsim::collectives
