#include "sim/generate/process_grid.hpp"

#include <cmath>

namespace gapsim::workloads {

ProcessGrid::ProcessGrid(Rank ranks, int dimensions) {
  for (int stride = 1, axes_left = dimensions; axes_left > 0; --axes_left) {
    const int rest = ranks / stride;
    int extent = static_cast<int>(std::lround(std::pow(rest, 1.0 / axes_left)));
    while (rest % extent != 0) {
      --extent;
    }
    extents_.push_back(extent);
    strides_.push_back(stride);
    stride *= extent;
  }
}

Rank ProcessGrid::neighbor(Rank rank, int axis, int step) const {
  const int position = rank / strides_[axis] % extents_[axis] + step;
  return position < 0 || position >= extents_[axis] ? no_rank : rank + step * strides_[axis];
}

Rank ProcessGrid::periodic_neighbor(Rank rank, int axis, int step) const {
  const Rank inside = neighbor(rank, axis, step);
  return inside != no_rank ? inside : rank - step * strides_[axis] * (extents_[axis] - 1);
}

}  // namespace gapsim::workloads
