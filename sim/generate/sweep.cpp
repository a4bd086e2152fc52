// Sweep3D's wavefront. For each octant, blocks flow through a 2-D grid of ranks from one corner to
// the opposite one: a rank receives two faces, computes, and sends two on. Each corner serves two
// octants in a row, and a reduction tests convergence after all eight.

#include "sim/generate/process_grid.hpp"
#include "sim/generate/workload.hpp"

namespace gapsim::workloads {
namespace {

void sweep_from_corner(Script& script, const WorkloadSettings& settings, const ProcessGrid& grid,
                       Rank rank, std::array<int, 2> step) {
  const std::array from{grid.neighbor(rank, 0, -step[0]), grid.neighbor(rank, 1, -step[1])};
  const std::array to{grid.neighbor(rank, 0, step[0]), grid.neighbor(rank, 1, step[1])};
  for (int block = 0; block < 2 * settings.blocks; ++block) {
    for (const int axis : {0, 1}) {
      if (from[axis] != no_rank) {
        script.recv(from[axis], axis, settings.size);
      }
    }
    script.compute();
    for (const int axis : {0, 1}) {
      if (to[axis] != no_rank) {
        script.send(to[axis], axis, settings.size);
      }
    }
  }
}

}  // namespace

Iteration sweep(const WorkloadSettings& settings) {
  return [settings, grid = ProcessGrid{settings.ranks, 2}](Script& script, Rank rank, int) {
    for (const int step_x : {-1, 1}) {
      for (const int step_y : {-1, 1}) {
        sweep_from_corner(script, settings, grid, rank, {step_x, step_y});
      }
    }
    script.collective(Operation::allreduce, Bytes{sizeof(double)});
  };
}

}  // namespace gapsim::workloads
