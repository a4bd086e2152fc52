// A gather to member 0 and a broadcast, each by the algorithm that the rules give it. Open MPI
// calls it linear, or for the v form, default.
// Cost: the sum of the two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_gather_bcast(const Collective& c, Schedule& s) {
  const bool equal_blocks = c.operation == Operation::allgather;
  unfold_selected(part(c, equal_blocks ? Operation::gather : Operation::gatherv, block(c, c.self)),
                  s);
  const Collective bcast = part(c, Operation::bcast, all_blocks(c));
  unfold_selected(equal_blocks ? bcast : as_one_element(bcast), s);
}

}  // namespace gapsim::collectives
