// Making a communicator, as Open MPI does: an allgather of the members' colours and keys if there
// are any, then three non-blocking allreduces of one integer, which propose a context id, confirm
// it, and announce that it is ready.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void agree(const Collective& c, Schedule& s) {
  Collective step = c;
  step.values = {};
  step.element_size = 4;
  if (c.bytes != 0_B) {
    step.operation = Operation::allgather;
    unfold_selected(step, s);
  }
  step.operation = Operation::allreduce;
  step.non_blocking = true;
  step.bytes = 4_B;
  for (int k = 0; k < 3; ++k) {
    unfold_selected(step, s);
  }
}

}  // namespace gapsim::collectives
