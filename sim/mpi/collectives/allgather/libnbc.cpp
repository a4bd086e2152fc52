// Open MPI's MPI_Iallgather: each member sends its block to everyone at once.
// Cost: a + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_libnbc(const Collective& c, Schedule& s) {
  const bool staggered = c.operation == Operation::allgatherv;
  s.rounds(c.size - 1, [&](int k) {
    const int source = staggered ? behind(c, k + 1) : other(c, k);
    s.irecv(source, block(c, source));
    s.isend(staggered ? ahead(c, k + 1) : source, block(c, c.self));
  });
  wait_round(s);
}

}  // namespace gapsim::collectives
