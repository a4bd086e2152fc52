// The root sends to everyone at once.
// Cost: a + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void scatter_linear_nb(const Collective& c, Schedule& s) {
  if (c.self == c.root) {
    s.rounds(c.size - 1, [&](int k) { s.isend(other(c, k), block(c, other(c, k))); });
  } else {
    s.round([&] { s.irecv(c.root, c.bytes); });
  }
  wait_round(s);
}

}  // namespace gapsim::collectives
