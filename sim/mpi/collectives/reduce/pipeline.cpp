// One chain through all members.
// Cost with m segments: (P + m - 2)(a + n(b + r)/m).

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_pipeline(const Collective& c, Schedule& s) {
  reduce_up(s, rotated(c, line_shape), {c, segment_size(c)}, 1);
}

}  // namespace gapsim::collectives
