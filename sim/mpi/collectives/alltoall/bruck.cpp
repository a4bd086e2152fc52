// In round k a member sends 2^k ahead every block whose remaining distance has bit k set.
// Cost: (a + nbP/2) lg P for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_bruck(const Collective& c, Schedule& s) {
  s.rounds(ceil_log2(c.size), [&](int k) {
    const int distance = 1 << k;
    const int whole_periods = group_start(c.size, 2 * distance);
    const Bytes size =
        blocks(c, 0, whole_periods / 2 + std::max(c.size - whole_periods - distance, 0));
    sendrecv(c, s, ahead(c, distance), size, behind(c, distance), size);
  });
}

}  // namespace gapsim::collectives
