// The root receives and combines one buffer after another, from the last member down.
// Cost: a + (P - 1)n(b + r).

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_linear(const Collective& c, Schedule& s) {
  if (c.self != c.root) {
    s.round([&] { s.send(c.root, c.bytes); });
    return;
  }
  s.rounds(c.size, [&](int k) {
    if (const int member = c.size - 1 - k; member != c.self) {
      receive(s, member, c.bytes);
    }
    if (k > 0) {
      s.combine(c.bytes);
    }
  });
}

}  // namespace gapsim::collectives
