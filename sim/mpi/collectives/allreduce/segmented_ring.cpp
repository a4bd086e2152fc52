// The ring, with its reduce-scatter done in m phases of about one segment a member. Unless a rule
// gives a segment that small, it is the plain ring.
// Cost: (m + 1)(P - 1)a + (2b + r)n(P - 1)/P.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {

void allreduce_segmented_ring(const Collective& c, Schedule& s) {
  const Elements buffer{c};
  const std::int64_t per_phase = c.size * buffer.per_segment(segment_size(c));
  if (buffer.number < per_phase) {
    allreduce_ring(c, s);
    return;
  }
  const std::int64_t rest = buffer.number % per_phase;
  const std::int64_t phases =
      buffer.number / per_phase + (rest >= c.size && rest > per_phase / 2 ? 1 : 0);
  s.rounds(phases * c.size, [&](int k) {
    reduce_around_ring(c, s, k % c.size, c.self, [&](int member) {
      return buffer.share(member, c.size).share(k / c.size, phases).bytes();
    });
  });
  gather_around_ring(c, s, ahead(c, 1),
                     [&](int member) { return buffer.share(member, c.size).bytes(); });
}

}  // namespace gapsim::collectives
