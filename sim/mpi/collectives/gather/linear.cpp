// The root receives from one member after another; empty blocks are not sent.
// Cost: a + (P - 1)nb for blocks of n, and a handshake in turn for each large one.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void gather_linear(const Collective& c, Schedule& s) {
  if (c.self != c.root) {
    s.rounds(c.bytes == 0_B ? 0 : 1, [&](int) { s.send(c.root, c.bytes); });
    return;
  }
  s.rounds(c.size - 1, [&](int k) {
    if (const Bytes size = block(c, other(c, k)); size != 0_B) {
      receive(s, other(c, k), size);
    }
  });
}

}  // namespace gapsim::collectives
