// Everyone reports to member 0, which then releases them in turn.
// Cost: 2(P - 1) messages at member 0.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void barrier_linear(const Collective& c, Schedule& s) {
  if (c.self != 0) {
    s.round([&] {
      s.send(0, 0_B);
      receive(s, 0, 0_B);
    });
    return;
  }
  s.rounds(c.size - 1, [&](int k) { s.irecv(k + 1, 0_B); });
  wait_round(s);
  s.rounds(c.size - 1, [&](int k) { s.send(k + 1, 0_B); });
}

}  // namespace gapsim::collectives
