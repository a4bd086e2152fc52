// Posts every receive and then every send. Open MPI's linear_sync is the same, since by default it
// does not limit the requests in flight.
// Cost: a + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_linear(const Collective& c, Schedule& s) {
  const bool staggered = c.operation == Operation::alltoall;
  s.rounds(c.size - 1, [&](int k) {
    const int from = staggered ? ahead(c, k + 1) : other(c, k);
    s.irecv(from, incoming_block(c, from));
  });
  s.rounds(c.size - 1, [&](int k) {
    const int to = staggered ? behind(c, k + 1) : other(c, k);
    s.isend(to, block(c, to));
  });
  wait_round(s);
}

}  // namespace gapsim::collectives
