// Open MPI's MPI_Ibcast: linear up to four members, and beyond them a binomial tree.
// Cost: theirs.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_libnbc(const Collective& c, Schedule& s) {
  if (c.size <= 4) {
    bcast_linear(c, s);
  } else {
    bcast_down(s, swapped(c, strided_binomial_shape, c.root), {c, 0_B});
  }
}

}  // namespace gapsim::collectives
