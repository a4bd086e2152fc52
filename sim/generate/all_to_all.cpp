// A transpose written with point-to-point calls: every request is pending at once. Each rank starts
// with its successor, so that they do not all send to rank 0 first.

#include "sim/generate/workload.hpp"

namespace gapsim::workloads {

Iteration all_to_all(const WorkloadSettings& settings) {
  return [ranks = settings.ranks, size = settings.size](Script& script, Rank rank, int) {
    script.compute();
    for (int distance = 1; distance < ranks; ++distance) {
      script.irecv((rank + ranks - distance) % ranks, 0, size);
    }
    for (int distance = 1; distance < ranks; ++distance) {
      script.isend((rank + distance) % ranks, 0, size);
    }
    script.waitall();
  };
}

}  // namespace gapsim::workloads
