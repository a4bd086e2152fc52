// Up a binary tree that keeps the order of the operands, to the last member, and from there to the
// root.
// Cost: at most (a + 2n(b + r)) lg P + a + nb.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {
namespace {

/// A subtree is a range of members with its last on top, over its lower half and the rest.
Tree in_order_tree(const Collective& c) {
  Tree tree;
  int first = 0;
  int top = c.size - 1;
  const auto upper_half = [&] { return first + (top - first + 1) / 2; };
  while (top != c.self) {
    tree.parent = top;
    if (const int upper = upper_half(); c.self < upper) {
      top = upper - 1;
    } else {
      first = upper;
      --top;
    }
  }
  if (upper_half() < top) {
    tree.add_child(top - 1);
  }
  if (first < top) {
    tree.add_child(upper_half() - 1);
  }
  return tree;
}

}  // namespace

void reduce_in_order_binary(const Collective& c, Schedule& s) {
  reduce_up(s, in_order_tree(c), {c, segment_size(c)}, 2);
  forward_to_root(c, s, c.size - 1);
}

}  // namespace gapsim::collectives
