#pragma once

#include <span>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

/// All that passes between two ranks, in both directions.
struct Traffic {
  Rank first = 0;
  Rank second = 0;
  double weight = 0;
};

/// Cuts the ranks' graph in two again and again, so that little traffic crosses each cut.
class GraphCutter {
 public:
  GraphCutter(Rank ranks, std::span<const Traffic> traffic);

  /// Reorders `ranks` so that the first `size` are one side.
  void cut(std::span<Rank> ranks, std::size_t size);

 private:
  const std::vector<std::vector<std::pair<Rank, double>>> neighbors_;
  std::vector<int> place_;  ///< Of each rank within the span that is being cut; -1 outside it.
};

}  // namespace gapsim
