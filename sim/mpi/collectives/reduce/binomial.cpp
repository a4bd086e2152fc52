// Up a binomial tree, the nearest child first.
// Cost: (a + nb + nr) lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_binomial(const Collective& c, Schedule& s) {
  reduce_up(s, rotated(c, binomial_shape), {c, segment_size(c)}, 1);
}

}  // namespace gapsim::collectives
