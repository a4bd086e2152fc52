// Open MPI's binomial tree, in which a member sends to all its children at once.
// Cost: (a + nb) lg P if the sends leave in order, and more if they share the interface.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_binomial(const Collective& c, Schedule& s) {
  bcast_down(s, rotated(c, strided_binomial_shape), {c, segment_size(c)});
}

}  // namespace gapsim::collectives
