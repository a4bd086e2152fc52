// A linear reduction to member 0 and a linear broadcast.
// Cost: 2a + (P - 1)n(2b + r).

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_linear(const Collective& c, Schedule& s) {
  reduce_linear(part(c, Operation::reduce, c.bytes), s);
  bcast_linear(part(c, Operation::bcast, c.bytes), s);
}

}  // namespace gapsim::collectives
