// The root sends to everyone at once.
// Cost: a + (P - 1)nb.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_linear(const Collective& c, Schedule& s) { scatter_linear_nb(c, s); }

}  // namespace gapsim::collectives
