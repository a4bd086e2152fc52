// The binomial tree's kin of radix 4: half as deep, and three children a level.
// Cost: (a + 3nb)(lg P)/2.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_knomial(const Collective& c, Schedule& s) {
  bcast_down(s, rotated(c, knomial_shape), {c, segment_size(c)});
}

}  // namespace gapsim::collectives
