#pragma once

#include <cstdint>

#include "sim/base/units.hpp"

namespace gapsim {

/// How computation varies from one run to the next.
struct Noise {
  enum class Distribution : std::uint8_t { lognormal, normal, uniform, exponential };

  static constexpr Duration shortest_detour = 1us;
  static constexpr double most_detour_share = 0.9;

  double jitter = 0;  ///< The standard deviation of each computation, over its mean.
  Distribution distribution = Distribution::lognormal;
  double detour_share = 0;  ///< Of a core's time, that the system takes away.
  Duration longest_detour = 100us;

  [[nodiscard]] bool is_silent() const { return jitter == 0 && detour_share == 0; }
};

}  // namespace gapsim
