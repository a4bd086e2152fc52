#pragma once

#include <span>
#include <string_view>

namespace gapsim::fuzz {

/// Feeds bytes to a parser, and uses the result. Anything but InputError that it throws is a fault.
struct Target {
  std::string_view name;  ///< Also that of its folder under seeds/.
  void (*run)(std::string_view bytes);

  /// Whether the parser took the bytes.
  [[nodiscard]] bool accepts(std::string_view bytes) const;
};

std::span<const Target> targets();

}  // namespace gapsim::fuzz
