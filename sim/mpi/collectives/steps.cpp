#include "sim/mpi/collectives/steps.hpp"

#include "sim/mpi/collectives/trees.hpp"

namespace gapsim::collectives {

bool relay_to_unpartnered(const Collective& c, Schedule& s, int first, int width, Bytes size) {
  const int place = behind(c, first);
  const int partnered = c.size - group_start(place, width) - width;
  if ((place & width) != 0 || partnered <= 0 || partnered >= width) {
    return false;
  }
  bool received = false;
  for (int distance = width / 2; distance > 0; distance /= 2) {
    const int peer = place ^ distance;
    const int end_of_served = group_start(place, 2 * distance) + partnered;
    if (place < end_of_served && peer >= end_of_served) {
      s.send(wrap(c, first + peer), size);
    } else if (peer < end_of_served && place >= end_of_served) {
      receive(s, wrap(c, first + peer), size);
      received = true;
    }
  }
  return received;
}

void fold_pairs(const Collective& c, Schedule& s, const Hypercube& cube) {
  s.rounds(cube.paired() ? 1 : 0, [&](int) {
    const Bytes buffer = c.operation == Operation::allreduce ? c.bytes : all_blocks(c);
    if (cube.sits_out()) {
      s.send(cube.partner(), buffer);
    } else {
      receive_and_combine(s, cube.partner(), buffer);
    }
  });
}

void unfold_pairs(Schedule& s, const Hypercube& cube, Bytes result) {
  s.rounds(cube.paired() && result != 0_B ? 1 : 0, [&](int) {
    if (cube.sits_out()) {
      receive(s, cube.partner(), result);
    } else {
      s.send(cube.partner(), result);
    }
  });
}

Bytes halved(const Elements& buffer, int corner, int steps) {
  std::int64_t left = buffer.number;
  for (int k = 0; k < steps; ++k) {
    left = (left + ((corner >> k) & 1)) / 2;
  }
  return buffer.first(left).bytes();
}

void reduce_by_halving(const Collective& c, Schedule& s, const Hypercube& cube) {
  const Elements buffer{c};
  s.rounds(cube.paired() ? 1 : 0, [&](int) {
    const Bytes kept = halved(buffer, c.self, 1);
    trade(c, s, cube.partner(), c.bytes - kept, kept);
    s.combine(kept);
    if (cube.sits_out()) {
      s.send(cube.partner(), kept);
    } else {
      receive(s, cube.partner(), c.bytes - kept);
    }
  });
  s.rounds(cube.steps(), [&](int k) {
    const Bytes kept = halved(buffer, cube.corner(), k + 1);
    trade(c, s, cube.across(k), halved(buffer, cube.corner() ^ (1 << k), k + 1), kept);
    s.combine(kept);
  });
}

void scatter_pieces(const Collective& c, Schedule& s, const Pieces& pieces) {
  scatter_down_binomial(c, s, [&](int first, int places) { return pieces.of(first, places); });
}

}  // namespace gapsim::collectives
