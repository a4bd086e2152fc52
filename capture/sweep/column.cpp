#include "capture/sweep/column.hpp"

#include <mpi.h>

namespace gapsim::sweep {

Column::Column(const Options& options, int rank) : cells{options.cells} {
  for (const int axis : {0, 1}) {
    const int parts = options.processes[axis];
    const int stride = axis == 0 ? 1 : options.processes[0];
    const int part = rank / stride % parts;
    first[axis] = options.cells[axis] * part / parts;
    cells[axis] = options.cells[axis] * (part + 1) / parts - first[axis];
    neighbors[axis] = {part > 0 ? rank - stride : MPI_PROC_NULL,
                       part + 1 < parts ? rank + stride : MPI_PROC_NULL};
  }
}

}  // namespace gapsim::sweep
