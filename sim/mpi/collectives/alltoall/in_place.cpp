// With MPI_IN_PLACE there is one spare block, so a member swaps with the two at distance k in two
// steps.
// Cost: (P - 1)(a + nb) for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void alltoall_in_place(const Collective& c, Schedule& s) {
  const auto shift = [&](int to, int from) {
    irecv_unless_empty(s, from, incoming_block(c, from));
    if (const Bytes size = incoming_block(c, to); size != 0_B) {
      s.send(to, size);
    }
    s.wait();
  };
  s.rounds(c.size / 2, [&](int k) {
    const int distance = c.non_blocking ? k + 1 : -(k + 1);
    const int first = ahead(c, distance);
    const int second = behind(c, distance);
    shift(first, second);
    if (first != second) {
      shift(second, first);
    }
  });
}

}  // namespace gapsim::collectives
