#include "sim/base/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>
#include <span>

#include "sim/base/text.hpp"

namespace gapsim {
namespace {

/// Wider than the values that it is scaled into, so that 0.1ns/B is exactly 100ps/B.
using Real = long double;

struct Unit {
  std::string_view name;
  Real size;
};
using Units = std::span<const Unit>;

constexpr auto times = std::to_array<Unit>({{"ps", 1},
                                            {"ns", 1e3},
                                            {"us", 1e6},
                                            {"ms", 1e9},
                                            {"s", 1e12},
                                            {"\u00b5s", 1e6},
                                            {"\u03bcs", 1e6},
                                            {"nsec", 1e3},
                                            {"usec", 1e6},
                                            {"msec", 1e9},
                                            {"sec", 1e12},
                                            {"min", 60e12},
                                            {"h", 3600e12}});
constexpr auto prefixes = std::to_array<Unit>({{"", 1},
                                               {"k", 1e3},
                                               {"M", 1e6},
                                               {"G", 1e9},
                                               {"T", 1e12},
                                               {"P", 1e15},
                                               {"K", 1e3},
                                               {"Ki", 0x1p10},
                                               {"Mi", 0x1p20},
                                               {"Gi", 0x1p30},
                                               {"Ti", 0x1p40}});
/// Both tables begin with the units that are also written, in ascending order.
constexpr std::size_t written_units = 5;

constexpr auto bytes = std::to_array<Unit>({{"B", 1}, {"byte", 1}, {"bytes", 1}});
constexpr auto bandwidths = std::to_array<Unit>({{"B/s", 1},
                                                 {"Bps", 1},
                                                 {"byte/s", 1},
                                                 {"bytes/s", 1},
                                                 {"b/s", 0.125},
                                                 {"bps", 0.125},
                                                 {"bit/s", 0.125},
                                                 {"bits/s", 0.125},
                                                 {"bit", 0.125}});
constexpr auto flop_rates = std::to_array<Unit>({{"flop/s", 1},
                                                 {"flops", 1},
                                                 {"Flop/s", 1},
                                                 {"Flops", 1},
                                                 {"FLOP/s", 1},
                                                 {"FLOPS", 1},
                                                 {"f", 1}});

using Scale = std::optional<Real>;

Scale look_up(Units units, std::string_view name) {
  const auto unit = std::ranges::find(units, name, &Unit::name);
  return unit == units.end() ? Scale{} : unit->size;
}

Scale with_prefix(Units units, std::string_view name) {
  for (const Unit& prefix : prefixes) {
    if (name.starts_with(prefix.name)) {
      if (const Scale unit = look_up(units, name.substr(prefix.name.size()))) {
        return prefix.size * *unit;
      }
    }
  }
  return {};
}

Scale per_byte(std::string_view name) {
  const std::size_t slash = name.find('/');
  const Scale time = look_up(times, name.substr(0, slash));
  const Scale size = slash == name.npos ? Scale{} : with_prefix(bytes, name.substr(slash + 1));
  return time && size ? *time / *size : Scale{};
}

/// A kind of quantity. Its limits keep sums of a few values within 64 bits.
struct Dimension {
  Scale (*scale)(std::string_view unit);
  std::string_view units;
  std::string_view example;
  Real least;
  Real most;
  std::string_view range;
};

[[noreturn]] void refuse(const Typed& value, std::string_view fault, std::string_view fix) {
  constexpr std::size_t longest = 60;
  throw InputError{
      value.where,
      fmt::format("{} '{}' {}", value.name, printable(value.text.substr(0, longest)), fault), fix};
}

/// Drops the blanks at both ends, those that word processors put before a unit included.
std::string_view trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\u00a0", "\u2009", "\u202f"}) {
      text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
      text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
  }
  return text;
}

struct Split {
  Real number = 0;
  std::string_view digits;
  std::string_view unit;
};

Split split(const Typed& value, std::string_view example) {
  std::string_view text = trim(value.text);
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  Real number = 0;
  // For long double, g++ 12's library reads on to a terminator.
  const std::string ended{text};
  const auto [end, fault] = std::from_chars(ended.data(), ended.data() + ended.size(), number);
  if (fault != std::errc{} || !std::isfinite(number)) {
    refuse(value, "is not a number", fmt::format("write a value such as '2{}'", example));
  }
  const auto length = static_cast<std::size_t>(end - ended.data());
  if (text.substr(length).starts_with(',')) {
    refuse(value, "has a decimal comma or a thousands separator",
           "write decimals with a point, as in 2.5, and thousands without a mark, as in 1024");
  }
  return {number, text.substr(0, length), trim(text.substr(length))};
}

Real parse(const Typed& value, const Dimension& dimension, Sign sign = Sign::not_negative) {
  const auto [number, digits, unit] = split(value, dimension.example);
  if (unit.empty() && number != 0) {
    refuse(value, "has no unit",
           fmt::format("add {}, as in '{}{}'", dimension.units, digits, dimension.example));
  }
  const Scale scale = unit.empty() ? 1 : dimension.scale(unit);
  if (!scale) {
    const bool bits = unit.ends_with('b') || unit.find("b/") != unit.npos || unit.ends_with("bps");
    refuse(value, fmt::format("has the wrong unit, '{}'", printable(unit)),
           fmt::format("use {}{}", dimension.units, bits ? "; B is a byte, and b a bit" : ""));
  }
  if (number < 0 && sign == Sign::not_negative) {
    refuse(value, "is negative", "give a value without the minus sign");
  }
  const Real result = number * *scale;
  if (std::abs(result) < dimension.least || std::abs(result) > dimension.most) {
    refuse(value, "is out of range", fmt::format("give a value {}", dimension.range));
  }
  return result;
}

/// `is_exact` tells whether a text stands for the value.
std::string shortest(Real value, Units units, std::string_view suffix, int digits,
                     const std::function<bool(const Typed&)>& is_exact) {
  const auto* unit = units.data();
  while (unit + 1 != units.data() + written_units && std::abs(value) >= unit[1].size) {
    ++unit;
  }
  // Fewer than three digits would turn 100 into 1e+02.
  for (int tried = 3;; ++tried) {
    std::string text = fmt::format("{:.{}g}{}{}", value / unit->size, tried, unit->name, suffix);
    if (text.find("e+") == text.npos && (tried >= digits || is_exact({text}))) {
      return text;
    }
  }
}

}  // namespace

Duration parse_duration(const Typed& value, Sign sign) {
  constexpr Dimension time{[](std::string_view unit) { return look_up(times, unit); },
                           "ns, us, ms or s",
                           "us",
                           0,
                           1e18,
                           "of at most 1000000s"};
  return Duration{std::llround(parse(value, time, sign))};
}

Bytes parse_size(const Typed& value) {
  constexpr Dimension size{[](std::string_view unit) { return with_prefix(bytes, unit); },
                           "B, KiB, MiB or GiB",
                           "B",
                           0,
                           0x1p50,
                           "of at most 1024TiB"};
  return Bytes{static_cast<std::uint64_t>(std::llround(parse(value, size)))};
}

TimePerByte parse_bandwidth(const Typed& value) {
  constexpr Dimension bandwidth{[](std::string_view unit) { return with_prefix(bandwidths, unit); },
                                "MB/s or GB/s for bytes, or Mbps or Gbps for bits",
                                "GB/s",
                                1,
                                1e24,
                                "from 1B/s to 1e24B/s, or 'unlimited'"};
  return {value.text == "unlimited" ? 0 : static_cast<double>(1e12L / parse(value, bandwidth))};
}

TimePerByte parse_time_per_byte(const Typed& value, Sign sign) {
  constexpr Dimension time{per_byte, "ps/B, ns/B or us/B", "ns/B", 0, 1e12, "of at most 1s/B"};
  return {static_cast<double>(parse(value, time, sign))};
}

FlopRate parse_flop_rate(const Typed& value) {
  constexpr Dimension rate{[](std::string_view unit) { return with_prefix(flop_rates, unit); },
                           "Mflop/s, Gflop/s or Tflop/s",
                           "Gflop/s",
                           1,
                           1e21,
                           "from 1flop/s to 1e21flop/s"};
  return {static_cast<double>(parse(value, rate))};
}

double parse_watts(const Typed& value) {
  static constexpr auto watts = std::to_array<Unit>({{"mW", 1e-3L}, {"W", 1}, {"kW", 1e3}});
  constexpr Dimension power{[](std::string_view unit) { return look_up(watts, unit); },
                            "mW, W or kW",
                            "W",
                            0,
                            1e9,
                            "of at most 1000000kW"};
  return static_cast<double>(parse(value, power));
}

double parse_percentage(const Typed& value) {
  constexpr Dimension share{[](std::string_view unit) { return unit == "%" ? 0.01L : Scale{}; },
                            "%",
                            "%",
                            0,
                            1e6,
                            "of at most 1e8%"};
  return static_cast<double>(parse(value, share));
}

double parse_factor(const Typed& value) {
  constexpr Dimension factor{
      [](std::string_view unit) { return unit == "x" || unit == "\u00d7" ? 1 : Scale{}; },
      "x",
      "x",
      1e-6L,
      1e6,
      "from 1e-6x to 1e6x"};
  return static_cast<double>(parse(value, factor));
}

std::int64_t parse_integer(const Typed& value, std::int64_t least, std::int64_t most) {
  const auto [number, digits, unit] = split(value, "");
  const bool whole = unit.empty() && number == std::floor(number);
  if (!whole || number < static_cast<Real>(least) || number > static_cast<Real>(most)) {
    refuse(value, whole ? "is out of range" : "is not a whole number",
           fmt::format("give a whole number from {} to {}", least, most));
  }
  return std::llround(number);
}

std::string spell(Duration time, int digits) {
  return time == Duration::zero()
             ? "0s"
             : shortest(static_cast<Real>(time.count()), times, "", digits,
                        [&](const Typed& text) { return parse_duration(text, Sign::any) == time; });
}

std::string spell(Bytes size) {
  std::uint64_t number = count(size);
  constexpr std::array names{"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; unit + 1 < names.size() && number != 0 && number % 1024 == 0; ++unit) {
    number /= 1024;
  }
  return fmt::format("{}{}", number, names[unit]);
}

std::string spell(FlopRate rate, int digits) {
  return shortest(rate.per_second, prefixes, "flop/s", digits,
                  [&](const Typed& text) { return parse_flop_rate(text) == rate; });
}

std::string spell_watts(double watts, int digits) {
  return digits < all_digits ? fmt::format("{:.{}g}W", watts, digits) : fmt::format("{}W", watts);
}

std::string spell_time_per_byte(TimePerByte rate, int digits) {
  return shortest(rate.picoseconds, times, "/B", digits,
                  [&](const Typed& text) { return parse_time_per_byte(text, Sign::any) == rate; });
}

std::string spell_bandwidth(TimePerByte rate, int digits) {
  return rate.picoseconds <= 0
             ? "unlimited"
             : shortest(1e12L / rate.picoseconds, prefixes, "B/s", digits,
                        [&](const Typed& text) { return parse_bandwidth(text) == rate; });
}

}  // namespace gapsim
