// Blocks accumulate up a binomial tree.
// Cost: a lg P + (P - 1)nb for blocks of n.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void gather_binomial(const Collective& c, Schedule& s) {
  const int place = own_place(c);
  const int span = binomial_span(c.size, place);
  s.round([&] {
    for (int distance = 1; distance < span; distance *= 2) {
      receive(s, ahead(c, distance), blocks(c, 0, std::min(distance, span - distance)));
    }
    if (place != 0) {
      s.send(behind(c, place & -place), blocks(c, 0, span));
    }
  });
}

}  // namespace gapsim::collectives
