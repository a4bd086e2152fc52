// Members swap the totals of their groups along each dimension of a hypercube, and add those from
// below to their results; for scan and exscan.
// Cost: (a + nb + 2nr) lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void scan_recursive_doubling(const Collective& c, Schedule& s) {
  s.rounds(ceil_log2(c.size), [&](int k) {
    const int peer = c.self ^ (1 << k);
    if (peer >= c.size) {
      return;
    }
    trade(c, s, peer, c.bytes, c.bytes);
    // An exclusive scan has no result to add to until its first operand from below.
    const bool has_result = c.operation == Operation::scan || group_start(c.self, 1 << k) != c.self;
    s.combine(c.bytes * (peer < c.self && has_result ? 2 : 1));
  });
}

}  // namespace gapsim::collectives
