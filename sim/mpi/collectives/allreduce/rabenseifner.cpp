// Rabenseifner's: a reduce-scatter by recursive halving, and an allgather by recursive doubling.
// With too few elements, or operands in fixed order, it is linear.
// Cost: 2a lg P + (2b + r)n(P - 1)/P for a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_rabenseifner(const Collective& c, Schedule& s) {
  const Hypercube cube{c, Hypercube::Kept::even};
  const Elements buffer{c};
  if (buffer.fewer_than(cube.corners()) || !commutes(c)) {
    allreduce_linear(c, s);
    return;
  }
  reduce_by_halving(c, s, cube);
  s.rounds(cube.steps(), [&](int step) {
    const int k = cube.dimensions() - 1 - step;
    trade(c, s, cube.across(k), halved(buffer, cube.corner(), k + 1),
          halved(buffer, cube.corner() ^ (1 << k), k + 1));
  });
  unfold_pairs(s, cube, c.bytes);
}

}  // namespace gapsim::collectives
