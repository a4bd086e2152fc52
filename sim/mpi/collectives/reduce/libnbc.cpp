// Open MPI's MPI_Ireduce: Rabenseifner's where it can run on three members or more; else a pipeline
// for large buffers on few members; else a binomial tree.
// Cost: theirs.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {
namespace {

/// Fragments are near 8 KiB; the last takes all that is left over.
void reduce_in_fragments(const Collective& c, Schedule& s) {
  const Tree line = swapped(c, line_shape, c.root);
  const Elements buffer{c};
  const std::int64_t fragments = Segments{c.bytes, 8_KiB}.number();
  const std::int64_t each = buffer.number / fragments;
  s.rounds(fragments, [&](int k) {
    const Bytes size = (k + 1 < fragments ? buffer.first(each) : buffer.after(k * each)).bytes();
    for (const int child : line.children()) {
      receive_and_combine(s, child, size);
    }
    if (!line.is_root()) {
      s.send(line.parent, size);
    }
  });
}

}  // namespace

void reduce_libnbc(const Collective& c, Schedule& s) {
  if (commutes(c) && c.size > 2 && !Elements{c}.fewer_than(1 << floor_log2(c.size))) {
    reduce_rabenseifner(c, s);
  } else if (commutes(c) && c.size <= 4 && c.bytes >= 64_KiB) {
    reduce_in_fragments(c, s);
  } else {
    const int top = commutes(c) ? c.root : 0;
    reduce_up(s, swapped(c, binomial_shape, top), {c, 0_B}, 1);
    forward_to_root(c, s, top);
  }
}

}  // namespace gapsim::collectives
