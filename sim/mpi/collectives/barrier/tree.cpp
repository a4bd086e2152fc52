// Up a binomial tree to member 0, and down again.
// Cost: 2a lg P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void barrier_tree(const Collective& c, Schedule& s) {
  s.round([&] {
    const Tree tree = binomial_shape(c.size, c.self);
    const auto children = tree.children();
    for (const int child : children) {
      receive(s, child, 0_B);
    }
    if (!tree.is_root()) {
      s.send(tree.parent, 0_B);
      receive(s, tree.parent, 0_B);
    }
    std::for_each(children.rbegin(), children.rend(), [&](int child) { s.send(child, 0_B); });
  });
}

}  // namespace gapsim::collectives
