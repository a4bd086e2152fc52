// One chain through all members.
// Cost with m segments: (P + m - 2)(a + nb/m).

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_pipeline(const Collective& c, Schedule& s) {
  bcast_down(s, rotated(c, line_shape), {c, segment_size(c)});
}

}  // namespace gapsim::collectives
