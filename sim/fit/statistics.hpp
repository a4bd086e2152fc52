#pragma once

// Order statistics, for the benchmark as well as the fit: standard library only.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace gapsim::fit {

/// Interpolates between neighbours. Zero if there are no values.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const double position = std::clamp(share, 0.0, 1.0) * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double above =
      below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, position - std::floor(position));
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// Half the width of the median's 95% confidence interval, over the median. It assumes no
/// distribution: the number of values below the true median is binomial.
inline double median_uncertainty(const std::vector<double>& values) {
  const double middle = median(values);
  if (values.size() < 3 || middle <= 0) {
    return std::numeric_limits<double>::infinity();
  }
  const double reach = 0.98 / std::sqrt(static_cast<double>(values.size()));
  return (quantile(values, 0.5 + reach) - quantile(values, 0.5 - reach)) / (2 * middle);
}

}  // namespace gapsim::fit
