// A reduction to member 0 and a broadcast, each by the algorithm that the rules give it. Open MPI
// calls it nonoverlapping.
// Cost: the sum of the two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_reduce_bcast(const Collective& c, Schedule& s) {
  unfold_selected(part(c, Operation::reduce, c.bytes), s);
  unfold_selected(part(c, Operation::bcast, c.bytes), s);
}

}  // namespace gapsim::collectives
