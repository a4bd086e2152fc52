#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/plot.hpp"

namespace gapsim {

constexpr std::size_t max_listed_values = 10'000;

/// Spells out values and ranges between commas: "0,1us..1ms,5ms". A range takes round steps, or
/// as many as follow a colon, as in "1us..1ms:20". One whose end is at least eight times its start
/// grows by factors.
std::vector<std::string> expand_values(std::string_view list, const Location& where);

/// A value in seconds, bytes, bytes a second and so on.
struct Magnitude {
  double number = 0;
  Plot::Unit unit = Plot::Unit::number;
  std::string_view unit_name;  ///< For a unit that Plot does not know.
};

/// Nothing if the text is no quantity.
std::optional<Magnitude> magnitude_of(std::string_view text);

}  // namespace gapsim
