#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/base/error.hpp"
#include "sim/base/units.hpp"

namespace gapsim {

/// A value as a user typed it. The parsers below throw InputError, and need a unit on all but 0.
struct Typed {
  std::string_view text;
  std::string_view name = "value";  ///< What errors call it.
  Location where;
};

enum class Sign : std::uint8_t { not_negative, any };

/// "2.5us", "1.5 µs", "1.5e-6s".
Duration parse_duration(const Typed& value, Sign sign = Sign::not_negative);
/// "512B", "64KiB", "1MB".
Bytes parse_size(const Typed& value);
/// "12.5GB/s", "100Gbps"; "unlimited" takes no time.
TimePerByte parse_bandwidth(const Typed& value);
/// "0.1ns/B".
TimePerByte parse_time_per_byte(const Typed& value, Sign sign = Sign::not_negative);
/// "2.5Gflop/s", "2.5GFLOPS", "2.5Gf".
FlopRate parse_flop_rate(const Typed& value);
/// "95W", "1.2kW".
double parse_watts(const Typed& value);
/// "5%" gives 0.05.
double parse_percentage(const Typed& value);
/// "2x" gives 2. Never zero.
double parse_factor(const Typed& value);
/// A whole number without a unit.
std::int64_t parse_integer(const Typed& value, std::int64_t least, std::int64_t most);

/// Enough significant digits for any value.
constexpr int all_digits = 20;

/// The shortest text that parses back to the value, or else the value rounded to `digits`.
std::string spell(Duration time, int digits = all_digits);
std::string spell(Bytes size);
std::string spell(FlopRate rate, int digits = all_digits);
std::string spell_watts(double watts, int digits = all_digits);
std::string spell_time_per_byte(TimePerByte rate, int digits = all_digits);
std::string spell_bandwidth(TimePerByte rate, int digits = all_digits);

}  // namespace gapsim
