// Making a communicator, as Open MPI does: an allgather of the members' colours and keys if there
// are any, then three non-blocking allreduces of one integer, which propose a context id, confirm
// it, and announce that it is ready.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void agree(const Collective& c, Schedule& s) {
  Collective step = of_one_integer(c);
  if (c.bytes != 0_B) {
    Collective shares = step;
    shares.operation = Operation::allgather;
    shares.bytes = c.bytes;
    unfold_selected(shares, s);
  }
  step.non_blocking = true;
  for (int k = 0; k < 3; ++k) {
    unfold_selected(step, s);
  }
}

}  // namespace gapsim::collectives
