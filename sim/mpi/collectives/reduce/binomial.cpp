// Up a binomial tree, the nearest children first. Open MPI keeps two receives posted.
// Cost: (a + nb + nr) lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_binomial(const Collective& c, Schedule& s) {
  reduce_up(s, rotated(c, binomial_shape), {c, segment_size(c)}, 2);
}

}  // namespace gapsim::collectives
