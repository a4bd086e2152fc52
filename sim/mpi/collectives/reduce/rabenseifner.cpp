// Rabenseifner's: a reduce-scatter by recursive halving, and a binomial gather. With too few
// elements, or operands in fixed order, it is linear.
// Cost: 2a lg P + (2b + r)n(P - 1)/P for a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_rabenseifner(const Collective& c, Schedule& s) {
  const Hypercube cube{c, Hypercube::Kept::even};
  const Elements buffer{c};
  if (buffer.fewer_than(cube.corners()) || !commutes(c)) {
    reduce_linear(c, s);
    return;
  }
  reduce_by_halving(c, s, cube);

  // A root that sat out takes over corner 0.
  const bool takes_over = cube.holder(cube.corner_of(c.root)) != c.root;
  const int target = takes_over ? 0 : cube.corner_of(c.root);
  const auto holder = [&](int corner) { return corner == target ? c.root : cube.holder(corner); };
  s.rounds(takes_over ? 1 : 0, [&](int) {
    const Bytes size = halved(buffer, 0, cube.dimensions());
    if (c.self == 0) {
      s.send(c.root, size);
    } else if (c.self == c.root) {
      receive(s, 0, size);
    }
  });

  const int corner = c.self == c.root ? target : cube.corner();
  s.rounds(holder(corner) == c.self ? 1 : 0, [&](int) {
    for (int k = cube.dimensions() - 1; k >= 0; --k) {
      const int peer = corner ^ (1 << k);
      if (corner >> k != target >> k) {
        s.send(holder(peer), halved(buffer, corner, k + 1));
        return;
      }
      receive(s, holder(peer), halved(buffer, peer, k + 1));
    }
  });
}

}  // namespace gapsim::collectives
