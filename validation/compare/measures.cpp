#include "validation/compare/measures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gapsim::validation {

std::string time_text(Seconds time) {
  constexpr Seconds longest = Duration::max() / 2;
  const Seconds length = std::chrono::abs(time);
  return length > longest
             ? fmt::format("{:.4g} s", time.count())
             : (time.count() <= -1e-12 ? "-" : "") + to_text(from_seconds(length.count()));
}

std::string signed_text(Seconds time) {
  // Measurements are whole nanoseconds: less than half of one is rounding.
  if (std::abs(time.count()) < 0.5e-9) {
    return "0";
  }
  return (time.count() > 0 ? "+" : "") + time_text(time);
}

std::string error_text(double error) {
  return std::abs(error) < 0.0005 ? "0.0%" : fmt::format("{:+.1f}%", 100 * error);
}

std::string SizeRange::text() const {
  return smallest == largest ? to_text(smallest)
                             : fmt::format("{} to {}", to_text(smallest), to_text(largest));
}

}  // namespace gapsim::validation
