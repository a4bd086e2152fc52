// Traeff's: recursive halving from the lowest dimension, which keeps the order of the operands.
// Each block ends at the corner with its number's bits reversed, and is sent home from there.
// Cost: a(lg P + 1) + (b + r)n(P - 1)/P + nb/P for n in all and a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {
namespace {

int mirrored(const Hypercube& cube, int corner) {
  int image = 0;
  for (int k = 0; k < cube.dimensions(); ++k) {
    image = 2 * image + ((corner >> k) & 1);
  }
  return image;
}

void send_blocks_home(const Collective& c, Schedule& s, const Hypercube& cube) {
  const int image = mirrored(cube, cube.corner());
  const int peer = cube.holder(image);
  if (cube.sits_out()) {
    receive(s, peer, block(c, c.self));
    return;
  }
  if (cube.is_shared(image)) {
    s.send(peer - 1, block(c, peer - 1));
  }
  if (peer != c.self) {
    trade(c, s, peer, block(c, peer), block(c, c.self));
  }
}

}  // namespace

void reduce_scatter_butterfly(const Collective& c, Schedule& s) {
  const Hypercube cube{c, Hypercube::Kept::odd};
  fold_pairs(c, s, cube);
  s.rounds(cube.steps(), [&](int k) {
    const int width = cube.corners() >> (k + 1);
    const int first = group_start(mirrored(cube, cube.corner()), width);
    const Bytes kept = corner_blocks(c, cube, first, width);
    trade(c, s, cube.across(k), corner_blocks(c, cube, first ^ width, width), kept);
    s.combine(kept);
  });
  // Equal blocks on a full hypercube are put in mirrored order beforehand, and so end at home.
  if (c.operation == Operation::reduce_scatter || !is_power_of_two(c.size)) {
    s.round([&] { send_blocks_home(c, s, cube); });
  }
}

}  // namespace gapsim::collectives
