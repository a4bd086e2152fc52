// A token goes around the ring twice: to learn that all have come, and to say so.
// Cost: 2Pa.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void barrier_double_ring(const Collective& c, Schedule& s) {
  s.rounds(2, [&](int) {
    if (c.self != 0) {
      receive(s, behind(c, 1), 0_B);
    }
    s.send(ahead(c, 1), 0_B);
    if (c.self == 0) {
      receive(s, behind(c, 1), 0_B);
    }
  });
}

}  // namespace gapsim::collectives
