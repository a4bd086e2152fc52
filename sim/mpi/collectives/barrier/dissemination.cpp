// In round k every member signals the one 2^k ahead. Open MPI calls it Bruck's.
// Cost: a lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void barrier_dissemination(const Collective& c, Schedule& s) {
  s.rounds(ceil_log2(c.size),
           [&](int k) { sendrecv(c, s, ahead(c, 1 << k), 0_B, behind(c, 1 << k), 0_B); });
}

}  // namespace gapsim::collectives
