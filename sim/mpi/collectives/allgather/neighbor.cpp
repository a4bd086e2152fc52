// Chen's neighbour exchange: members pair up, and then swap pairs of blocks with each neighbour in
// turn. For odd P it is the ring.
// Cost: aP/2 + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_neighbor(const Collective& c, Schedule& s) {
  if (c.size % 2 != 0) {
    allgather_ring(c, s);
    return;
  }
  const int partner = c.self ^ 1;
  const int inward = partner - c.self;
  // Pairs arrive from ever farther away, from outside the caller's own pair in odd rounds.
  const auto pair_of_round = [&](int k) {
    const int offset = k % 2 == 1 ? -inward * (k + 1) : inward * k;
    return blocks(c, wrap(c, group_start(c.self, 2) + offset), 2);
  };
  s.round([&] { trade(c, s, partner, block(c, c.self), block(c, partner)); });
  s.rounds(c.size / 2 - 1, [&](int k) {
    trade(c, s, k % 2 == 0 ? behind(c, inward) : partner, pair_of_round(k), pair_of_round(k + 1));
  });
}

}  // namespace gapsim::collectives
