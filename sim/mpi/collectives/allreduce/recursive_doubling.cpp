// Members swap and combine whole buffers along each dimension of a hypercube.
// Cost: (a + nb + nr) lg P, and one more message unless P is a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_recursive_doubling(const Collective& c, Schedule& s) {
  const Hypercube cube{c, Hypercube::Kept::odd};
  fold_pairs(c, s, cube);
  s.rounds(cube.steps(), [&](int k) {
    trade(c, s, cube.across(k), c.bytes, c.bytes);
    s.combine(c.bytes);
  });
  unfold_pairs(s, cube, c.bytes);
}

}  // namespace gapsim::collectives
