// Members swap all that they have along each dimension of a hypercube. Unless P is a power of two
// it is Bruck's.
// Cost: a lg P + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_recursive_doubling(const Collective& c, Schedule& s) {
  if (!is_power_of_two(c.size)) {
    allgather_bruck(c, s);
    return;
  }
  s.rounds(floor_log2(c.size), [&](int k) {
    const int width = 1 << k;
    const int peer = c.self ^ width;
    trade(c, s, peer, blocks(c, group_start(c.self, width), width),
          blocks(c, group_start(peer, width), width));
  });
}

}  // namespace gapsim::collectives
