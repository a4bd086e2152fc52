#pragma once

#include <array>

namespace gapsim::sweep {

/// Lengths are in mean free paths, and the source emits one particle per unit of volume.
struct Options {
  std::array<int, 3> cells{64, 64, 64};
  std::array<int, 2> processes{};  ///< Along x and y.
  int k_block = 4;                 ///< z-planes in a pipeline stage.
  int angle_block = 3;             ///< Directions in a pipeline stage.
  int order = 6;                   ///< The N of S_N.
  int iterations = 100;            ///< At most.
  double tolerance = 1e-6;
  double cell_width = 0.1;
  double scattering = 0.5;  ///< The share of collisions that scatter.
  bool help = false;
};

extern const char* const usage;

/// Throws std::invalid_argument with the cause.
Options parse_options(int argc, char** argv, int ranks);

}  // namespace gapsim::sweep
