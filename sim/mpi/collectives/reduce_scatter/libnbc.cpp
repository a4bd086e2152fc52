// Open MPI's MPI_Ireduce_scatter: up a binomial tree to member 0, which sends everyone a block at
// once.
// Cost: (a + nb + nr) lg P + a + nb for n in all.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void reduce_scatter_libnbc(const Collective& c, Schedule& s) {
  reduce_up(s, binomial_shape(c.size, c.self), {part(c, Operation::reduce, all_blocks(c)), 0_B}, 1);
  scatter_linear_nb(final_scatter(c), s);
}

}  // namespace gapsim::collectives
