// A reduction to member 0 and a scatter, each by the algorithm that the rules give it. Open MPI
// calls it non-overlapping, or for equal blocks, linear.
// Cost: the sum of the two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_then_scatter(const Collective& c, Schedule& s) {
  unfold_selected(part(c, Operation::reduce, all_blocks(c)), s);
  unfold_selected(final_scatter(c), s);
}

}  // namespace gapsim::collectives
