// The root invites one member at a time, and moves on once the first segment of its block is in.
// Unsegmented, that is the whole block, and an empty message follows.
// Cost: (P - 1)(2a + nb) for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void gather_linear_sync(const Collective& c, Schedule& s) {
  const Bytes head = Segments{c, segment_size(c)}[0];
  if (c.self != c.root) {
    s.round([&] {
      receive(s, c.root, 0_B);
      s.send(c.root, head);
      s.send(c.root, c.bytes - head);
    });
    return;
  }
  s.rounds(c.size - 1, [&](int k) {
    trade(c, s, other(c, k), 0_B, head);
    s.irecv(other(c, k), c.bytes - head);
  });
  wait_round(s);
}

}  // namespace gapsim::collectives
