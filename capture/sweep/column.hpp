#pragma once

#include <array>
#include <cstddef>

#include "capture/sweep/options.hpp"

namespace gapsim::sweep {

/// One rank's share of the box: a range of x and y, and all of z. Shares differ by at most a cell.
struct Column {
  Column(const Options& options, int rank);

  [[nodiscard]] std::size_t size() const { return index(0, 0, cells[2]); }
  [[nodiscard]] std::size_t index(int i, int j, int k) const {
    return (static_cast<std::size_t>(k) * cells[1] + j) * cells[0] + i;
  }

  std::array<int, 3> first{};
  std::array<int, 3> cells{};
  /// Along x and y, the rank below and the rank above; MPI_PROC_NULL at the box's faces.
  std::array<std::array<int, 2>, 2> neighbors{};
};

}  // namespace gapsim::sweep
