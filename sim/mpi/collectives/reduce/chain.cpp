// Four chains lead to the root.
// Cost: (a + nb + nr)(P - 1)/4 + 3n(b + r) when unsegmented.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_chain(const Collective& c, Schedule& s) {
  reduce_up(s, rotated(c, chains_shape), {c, segment_size(c)}, 2);
}

}  // namespace gapsim::collectives
