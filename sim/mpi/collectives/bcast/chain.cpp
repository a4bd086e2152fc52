// Four chains hang from the root.
// Cost: (a + nb)(P - 1)/4 + 3nb when unsegmented.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_chain(const Collective& c, Schedule& s) {
  bcast_down(s, rotated(c, chains_shape), {c, segment_size(c)});
}

}  // namespace gapsim::collectives
