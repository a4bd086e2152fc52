// Along each dimension of a hypercube, the highest first, members give away half of what they still
// hold. Equal blocks with operands in fixed order are reduced and then scattered.
// Cost: a lg P + (b + r)n(P - 1)/P for n in all and a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_scatter_recursive_halving(const Collective& c, Schedule& s) {
  if (c.operation == Operation::reduce_scatter_block && !commutes(c)) {
    reduce_then_scatter(c, s);
    return;
  }
  const Hypercube cube{c, Hypercube::Kept::odd};
  fold_pairs(c, s, cube);
  s.rounds(cube.steps(), [&](int step) {
    const int k = cube.dimensions() - 1 - step;
    const int width = 1 << k;
    const int first = group_start(cube.corner(), width);
    const Bytes kept = corner_blocks(c, cube, first, width);
    irecv_unless_empty(s, cube.across(k), kept);
    if (const Bytes given = corner_blocks(c, cube, first ^ width, width); given != 0_B) {
      s.send(cube.across(k), given);
    }
    s.wait();
    s.combine(kept);
  });
  unfold_pairs(s, cube, block(c, cube.first_member(cube.corner())));
}

}  // namespace gapsim::collectives
