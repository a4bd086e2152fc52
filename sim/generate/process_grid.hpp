#pragma once

#include <vector>

#include "sim/trace/format/call.hpp"

namespace gapsim::workloads {

/// Ranks on a grid with sides as even as their number allows. The first axis varies fastest.
class ProcessGrid {
 public:
  ProcessGrid(Rank ranks, int dimensions);

  [[nodiscard]] int extent(int axis) const { return extents_[axis]; }
  /// One `step` (+1 or -1) along `axis`; no_rank beyond the edge.
  [[nodiscard]] Rank neighbor(Rank rank, int axis, int step) const;
  /// The same, on a grid whose edges are joined.
  [[nodiscard]] Rank periodic_neighbor(Rank rank, int axis, int step) const;

 private:
  std::vector<int> extents_;
  std::vector<int> strides_;
};

}  // namespace gapsim::workloads
