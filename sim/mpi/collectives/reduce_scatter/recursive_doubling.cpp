// Groups of doubling width swap everything but their own blocks.
// Cost: a lg P + (b + r)n(lg P - (P - 1)/P) for n in all and a power of two.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_scatter_recursive_doubling(const Collective& c, Schedule& s) {
  s.rounds(ceil_log2(c.size), [&](int k) {
    const int width = 1 << k;
    const auto outside_group_of = [&](int member) {
      const int first = std::min(group_start(member, width), c.size);
      return all_blocks(c) - blocks(c, first, std::min(width, c.size - first));
    };
    const int peer = c.self ^ width;
    const Bytes incoming = outside_group_of(peer);
    if (peer < c.size) {
      trade(c, s, peer, outside_group_of(c.self), incoming);
    }
    if (relay_to_unpartnered(c, s, 0, width, incoming) || peer < c.size) {
      s.combine(incoming);
    }
  });
}

}  // namespace gapsim::collectives
