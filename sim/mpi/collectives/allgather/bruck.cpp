// In round k a member passes all that it has to the one 2^k behind.
// Cost: a lg P + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allgather_bruck(const Collective& c, Schedule& s) {
  s.rounds(ceil_log2(c.size), [&](int k) {
    const int distance = 1 << k;
    const int members = std::min(distance, c.size - distance);
    const int source = ahead(c, distance);
    sendrecv(c, s, behind(c, distance), blocks(c, c.self, members), source,
             blocks(c, source, members));
  });
}

}  // namespace gapsim::collectives
