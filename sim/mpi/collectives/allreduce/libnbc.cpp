// Open MPI's MPI_Iallreduce: up and down binomial trees, or for large buffers Rabenseifner's, or a
// ring if their elements are too few for that.
// Cost: 2(a + nb) lg P + nr lg P for the trees.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_libnbc(const Collective& c, Schedule& s) {
  const Elements buffer{c};
  if (c.size < 4 || c.bytes < 64_KiB || has(c.flags, Flag::in_place | Flag::non_commutative)) {
    reduce_up(s, binomial_shape(c.size, c.self), {c, 0_B}, 1);
    bcast_down(s, strided_binomial_shape(c.size, c.self), {c, 0_B});
  } else if (buffer.fewer_than(1 << floor_log2(c.size))) {
    const auto share = [&](int member) { return buffer.share(member, c.size).bytes(); };
    s.rounds(c.size, [&](int k) { reduce_around_ring(c, s, k, ahead(c, 1), share); });
    gather_around_ring(c, s, ahead(c, 2), share);
  } else {
    allreduce_rabenseifner(c, s);
  }
}

}  // namespace gapsim::collectives
