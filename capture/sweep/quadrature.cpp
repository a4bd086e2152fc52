#include "capture/sweep/quadrature.hpp"

#include <algorithm>
#include <cmath>

namespace gapsim::sweep {

std::vector<Direction> level_symmetric(int order) {
  // A set is fixed by its smallest cosine and by a weight for each class of mirrored directions.
  struct Set {
    double smallest_cosine;
    std::array<double, 3> weights;
  };
  static const std::array<Set, 4> sets{{{std::sqrt(1.0 / 3), {1}},
                                        {0.3500212, {1}},
                                        {0.2666355, {0.1761263, 0.1572071}},
                                        {0.2182179, {0.1209877, 0.0907407, 0.0925926}}}};
  const int levels = order / 2;
  const Set& set = sets.at(levels - 1);
  // The squares of the cosines are evenly spaced, which puts every direction on the unit sphere.
  const double first = set.smallest_cosine * set.smallest_cosine;
  const double spacing = levels == 1 ? 0 : (1 - 3 * first) / (levels - 1);
  const auto cosine = [&](int level) { return std::sqrt(first + level * spacing); };

  std::vector<Direction> directions;
  double total = 0;
  for (int i = 0; i < levels; ++i) {
    for (int j = 0; i + j < levels; ++j) {
      const int k = levels - 1 - i - j;
      const double weight = set.weights.at(levels - 1 - std::max({i, j, k}));
      directions.push_back({{cosine(i), cosine(j), cosine(k)}, weight});
      total += 8 * weight;
    }
  }
  for (Direction& direction : directions) {
    direction.weight /= total;
  }
  return directions;
}

}  // namespace gapsim::sweep
