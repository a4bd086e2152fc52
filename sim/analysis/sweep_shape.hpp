#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "sim/base/error.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim {

/// A run of gapsim-sweep, as far as its calls depend on it.
struct SweepShape {
  std::array<int, 3> cells{64, 64, 64};
  std::array<int, 2> processes{};
  int k_block = 4;
  int angle_block = 3;
  int angles = 6;  ///< In an octant.
  int iterations = 1;

  [[nodiscard]] Rank ranks() const { return processes[0] * processes[1]; }
  [[nodiscard]] double stages() const;  ///< In the whole run.
  /// Those of one rank's column.
  [[nodiscard]] std::array<int, 3> cells_of(Rank rank) const;
};

/// "4x2", or a number of ranks to arrange as squarely as it allows.
std::array<int, 2> parse_process_grid(std::string_view text, const Location& where);
/// "64x64x64".
std::array<int, 3> parse_cells(std::string_view text, const Location& where);

/// Reads gapsim-sweep's options, and passes over other words.
SweepShape parse_sweep_options(const std::string& command, Rank ranks, const Location& where);

/// Gives a rank's calls in order, each with the cell updates (cells times directions) before it.
void walk_sweep(const SweepShape& shape, Rank rank,
                const std::function<void(const Call&, double updates)>& visit);

}  // namespace gapsim
