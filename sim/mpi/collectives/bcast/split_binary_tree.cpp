// Each half of the buffer goes down one side of a binary tree, and the sides then swap halves. A
// buffer too small to split takes the pipeline.
// Cost: about (a + nb) lg P + a + nb/2.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {
namespace {

void descend_one_side(const Collective& c, Schedule& s, const std::array<Segments, 2>& halves) {
  const Tree tree = rotated(c, binary_shape);
  const auto children = tree.children();
  if (tree.is_root()) {
    s.rounds(halves[0].number(), [&](int k) {
      for (std::size_t side = 0; side < children.size() && k < halves[side].number(); ++side) {
        s.send(children[side], halves[side][k]);
      }
    });
    return;
  }
  const Segments& half = halves[own_place(c) % 2 == 1 ? 0 : 1];
  s.round([&] { s.irecv(tree.parent, half[0]); });
  s.rounds(half.number(), [&](int k) {
    s.wait();
    if (k + 1 < half.number()) {
      s.irecv(tree.parent, half[k + 1]);
    }
    for (const int child : children) {
      s.send(child, half[k]);
    }
  });
}

void swap_halves(const Collective& c, Schedule& s, Bytes left, Bytes right) {
  const int place = own_place(c);
  if (place == 0) {
    if (c.size % 2 == 0) {
      s.send(behind(c, 1), right);  // The last member has no partner.
    }
  } else if (place % 2 == 0) {
    trade(c, s, behind(c, 1), right, left);
  } else if (place + 1 < c.size) {
    trade(c, s, ahead(c, 1), left, right);
  } else {
    receive(s, c.root, right);
  }
}

}  // namespace

void bcast_split_binary_tree(const Collective& c, Schedule& s) {
  const Elements buffer{c};
  const Bytes left = buffer.share(0, 2).bytes();
  const Bytes right = c.bytes - left;
  const Bytes wanted = segment_size(c);
  if (right == 0_B || wanted > right) {
    bcast_pipeline(c, s);
    return;
  }
  const Bytes segment =
      wanted == 0_B ? left
                    : buffer.each * std::max<std::uint64_t>(count(wanted) / count(buffer.each), 1);
  descend_one_side(c, s, {Segments{left, segment}, Segments{right, segment}});
  s.round([&] { swap_halves(c, s, left, right); });
}

}  // namespace gapsim::collectives
