// A reduce-scatter and an allgather, both around the ring. With fewer elements than members it is
// recursive doubling.
// Cost: 2(P - 1)a + (2b + r)n(P - 1)/P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_ring(const Collective& c, Schedule& s) {
  const Elements buffer{c};
  if (buffer.fewer_than(c.size)) {
    allreduce_recursive_doubling(c, s);
    return;
  }
  const auto share = [&](int member) { return buffer.share(member, c.size).bytes(); };
  s.rounds(c.size, [&](int k) { reduce_around_ring(c, s, k, c.self, share); });
  gather_around_ring(c, s, ahead(c, 1), share);
}

}  // namespace gapsim::collectives
