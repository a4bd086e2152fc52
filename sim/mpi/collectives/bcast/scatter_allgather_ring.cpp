// Scatters the buffer, and passes the pieces around a ring. With fewer elements than members it is
// linear.
// Cost: a(lg P + P - 1) + 2nb(P - 1)/P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void bcast_scatter_allgather_ring(const Collective& c, Schedule& s) {
  if (Elements{c}.fewer_than(c.size)) {
    bcast_linear(c, s);
    return;
  }
  const Pieces pieces{c};
  scatter_pieces(c, s, pieces);
  gather_around_ring(c, s, own_place(c), [&](int place) { return pieces.of(place, 1); });
}

/// MPICH's form, which cuts through elements.
void bcast_bytewise_scatter_allgather_ring(const Collective& c, Schedule& s) {
  bcast_scatter_allgather_ring(as_bytes(c), s);
}

}  // namespace gapsim::collectives
