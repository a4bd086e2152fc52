// Up a binary tree.
// Cost: at most (a + 2n(b + r)) lg P when unsegmented.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_binary_tree(const Collective& c, Schedule& s) {
  reduce_up(s, rotated(c, binary_shape), {c, segment_size(c)}, 2);
}

}  // namespace gapsim::collectives
