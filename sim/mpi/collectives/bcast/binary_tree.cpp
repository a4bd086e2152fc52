// Down a binary tree.
// Cost: at most (a + 2nb) lg P when unsegmented.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_binary_tree(const Collective& c, Schedule& s) {
  bcast_down(s, rotated(c, binary_shape), {c, segment_size(c)});
}

}  // namespace gapsim::collectives
