#pragma once

#include <array>
#include <vector>

namespace gapsim::sweep {

struct Direction {
  std::array<double, 3> cosines{};  ///< All positive; an octant gives the signs.
  double weight = 0;                ///< Over all eight octants, weights add up to 1.
};

/// One octant of the level-symmetric set S_2, S_4, S_6 or S_8.
std::vector<Direction> level_symmetric(int order);

}  // namespace gapsim::sweep
