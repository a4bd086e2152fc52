// The running result passes from each member to the next, for scan and exscan.
// Cost: (P - 1)(a + nb + nr).

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void scan_linear(const Collective& c, Schedule& s) {
  s.round([&] {
    const bool last = c.self == c.size - 1;
    if (c.self > 0) {
      receive(s, c.self - 1, c.bytes);
      if (!last || c.operation == Operation::scan) {
        s.combine(c.bytes);
      }
    }
    if (!last) {
      s.send(c.self + 1, c.bytes);
    }
  });
}

}  // namespace gapsim::collectives
