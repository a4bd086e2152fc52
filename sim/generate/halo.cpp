// A stencil on a periodic grid: compute, then exchange a face with both neighbours on each axis.

#include "sim/generate/process_grid.hpp"
#include "sim/generate/workload.hpp"

namespace gapsim::workloads {

Iteration halo(const WorkloadSettings& settings) {
  const ProcessGrid grid{settings.ranks, settings.dimensions};
  return [settings, grid](Script& script, Rank rank, int) {
    // The tag is the direction of travel, since on a side of two both neighbours are one rank.
    const auto for_each_direction = [&](auto exchange) {
      for (int tag = 0; tag < 2 * settings.dimensions; ++tag) {
        if (grid.extent(tag / 2) > 1) {
          exchange(tag, tag / 2, tag % 2 == 0 ? 1 : -1);
        }
      }
    };
    script.compute();
    for_each_direction([&](int tag, int axis, int step) {
      script.irecv(grid.periodic_neighbor(rank, axis, -step), tag, settings.size);
    });
    for_each_direction([&](int tag, int axis, int step) {
      script.isend(grid.periodic_neighbor(rank, axis, step), tag, settings.size);
    });
    script.waitall();
  };
}

}  // namespace gapsim::workloads
