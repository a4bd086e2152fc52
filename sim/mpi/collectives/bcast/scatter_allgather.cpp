// Van de Geijn's: scatters the buffer, and gathers it everywhere by recursive doubling. With fewer
// elements than members it is linear.
// Cost: 2a lg P + 2nb(P - 1)/P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_scatter_allgather(const Collective& c, Schedule& s) {
  if (Elements{c}.fewer_than(c.size)) {
    bcast_linear(c, s);
    return;
  }
  const Pieces pieces{c};
  const int place = own_place(c);
  scatter_pieces(c, s, pieces);
  s.rounds(ceil_log2(c.size), [&](int k) {
    const int width = 1 << k;
    const int peer = place ^ width;
    const Bytes theirs = pieces.of(group_start(peer, width), width);
    if (peer < c.size) {
      trade(c, s, at_place(c, peer), pieces.of(group_start(place, width), width), theirs);
    }
    relay_to_unpartnered(c, s, c.root, width, theirs);
  });
}

/// MPICH's form, which cuts through elements.
void bcast_bytewise_scatter_allgather(const Collective& c, Schedule& s) {
  bcast_scatter_allgather(as_bytes(c), s);
}

}  // namespace gapsim::collectives
