// Exchanges along each dimension of a hypercube. Members beyond the largest power of two report to
// one within it.
// Cost: a lg P, or a (lg P + 1) with such members.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void barrier_recursive_doubling(const Collective& c, Schedule& s) {
  const int dimensions = floor_log2(c.size);
  const int twin = c.self ^ (1 << dimensions);
  if (twin < c.self) {
    s.round([&] { trade(c, s, twin, 0_B, 0_B); });
    return;
  }
  const int twins = twin < c.size ? 1 : 0;
  s.rounds(twins, [&](int) { receive(s, twin, 0_B); });
  s.rounds(dimensions, [&](int k) { trade(c, s, c.self ^ (1 << k), 0_B, 0_B); });
  s.rounds(twins, [&](int) { s.send(twin, 0_B); });
}

}  // namespace gapsim::collectives
