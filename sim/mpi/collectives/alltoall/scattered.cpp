// MPICH's: as linear, but with 32 peers at a time, and without empty blocks.
// Cost: aP/32 + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_scattered(const Collective& c, Schedule& s) {
  constexpr int batch = 32;
  s.rounds((c.size + batch - 1) / batch, [&](int k) {
    const int first = std::max(k * batch, 1);
    const int end = std::min((k + 1) * batch, c.size);
    for (int distance = first; distance < end; ++distance) {
      irecv_unless_empty(s, ahead(c, distance), incoming_block(c, ahead(c, distance)));
    }
    for (int distance = first; distance < end; ++distance) {
      isend_unless_empty(s, behind(c, distance), block(c, behind(c, distance)));
    }
    s.wait();
  });
}

}  // namespace gapsim::collectives
