#include "sim/analysis/value_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"

namespace gapsim {
namespace {

constexpr int step_digits = 4;

/// A kind of quantity that a range can hold.
struct Scale {
  double (*parse)(const Typed&);
  std::string (*spell)(double);
  Plot::Unit unit = Plot::Unit::number;
  std::string_view unit_name;
  bool doubles = false;  ///< Its round steps are powers of two, not 1, 2, 5, 10.
};

double bytes_per_second(const Typed& text) {
  const TimePerByte rate = parse_bandwidth(text);
  return rate.picoseconds > 0 ? rate.bytes_per_second() : HUGE_VAL;
}

const std::array<Scale, 10> scales{{
    {[](const Typed& text) { return static_cast<double>(parse_integer(text, 0, 1LL << 40)); },
     [](double value) { return std::to_string(std::llround(value)); }, Plot::Unit::number, "",
     true},
    {[](const Typed& text) { return to_seconds(parse_duration(text)); },
     [](double value) { return spell(from_seconds(value), step_digits); }, Plot::Unit::seconds},
    {[](const Typed& text) { return static_cast<double>(count(parse_size(text))); },
     [](double value) { return spell(static_cast<Bytes>(std::llround(value))); }, Plot::Unit::bytes,
     "", true},
    {[](const Typed& text) {
       return 8e-9 * bytes_per_second({text.text.find('b') == text.text.npos ? "" : text.text});
     },
     [](double value) { return fmt::format("{:.4g}Gbps", value); }, Plot::Unit::number, "Gbps"},
    {[](const Typed& text) { return 1e-9 * bytes_per_second(text); },
     [](double value) {
       return spell_bandwidth(TimePerByte::from_bytes_per_second(1e9 * value), step_digits);
     },
     Plot::Unit::number, "GB/s"},
    {[](const Typed& text) { return parse_time_per_byte(text).picoseconds; },
     [](double value) { return spell_time_per_byte({value}, step_digits); }, Plot::Unit::number,
     "ps/B"},
    {[](const Typed& text) { return 1e-9 * parse_flop_rate(text).per_second; },
     [](double value) { return spell(FlopRate{1e9 * value}, step_digits); }, Plot::Unit::number,
     "Gflop/s"},
    {[](const Typed& text) { return 100 * parse_percentage(text); },
     [](double value) { return fmt::format("{:.4g}%", value); }, Plot::Unit::percent},
    {parse_factor, [](double value) { return fmt::format("{:.4g}x", value); }},
    {parse_watts, [](double value) { return spell_watts(value, step_digits); }, Plot::Unit::number,
     "W"},
}};

std::optional<double> read_on(const Scale& scale, std::string_view text) {
  try {
    const double value = scale.parse({text});
    return std::isfinite(value) ? std::optional{value} : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The values strictly between the ends.
std::vector<double> round_steps(const Scale& scale, double low, double high) {
  constexpr double margin = 1.001;
  std::vector<double> steps;
  const double base = scale.doubles ? 2 : 10;
  const std::vector<double> multiples = scale.doubles ? std::vector{1.0} : std::vector{1., 2., 5.};
  for (auto power = std::lround(std::floor(std::log(low) / std::log(base)));
       std::pow(base, power) < high; ++power) {
    for (const double multiple : multiples) {
      const double step = multiple * std::pow(base, power);
      if (step > low * margin && step * margin < high) {
        steps.push_back(step);
      }
    }
  }
  return steps;
}

std::vector<double> steps_of(const Scale& scale, double low, double high, std::int64_t points) {
  const bool by_factors = low > 0 && high >= 8 * low;
  if (points == 0 && by_factors) {
    return round_steps(scale, low, high);
  }
  if (points == 0 && low == 0 && scale.unit == Plot::Unit::bytes) {
    return round_steps(scale, 0.75, high);
  }
  const std::int64_t gaps = points == 0 ? 10 : points - 1;
  std::vector<double> steps;
  for (std::int64_t step = 1; step < gaps; ++step) {
    const double share = static_cast<double>(step) / static_cast<double>(gaps);
    steps.push_back(by_factors ? low * std::pow(high / low, share) : std::lerp(low, high, share));
  }
  return steps;
}

void add_range(std::string_view range, const Location& where, std::vector<std::string>& values) {
  const std::size_t dots = range.find("..");
  const std::size_t colon = range.find(':', dots);
  const std::string first{range.substr(0, dots)};
  const std::string last{range.substr(0, colon).substr(dots + 2)};
  const std::int64_t points =
      colon == range.npos ? 0
                          : parse_integer({range.substr(colon + 1), "the number of points", where},
                                          2, max_listed_values);
  const auto* const scale = std::ranges::find_if(
      scales, [&](const Scale& one) { return read_on(one, first) && read_on(one, last); });
  if (scale == scales.end()) {
    throw InputError{
        where, fmt::format("the ends of '{}' are not two values of one kind", printable(range)),
        "give both a unit, as in 1us..100us"};
  }
  const double low = *read_on(*scale, first);
  const double high = *read_on(*scale, last);
  if (low > high) {
    throw InputError{where, fmt::format("the range '{}' is empty", printable(range)),
                     printable(fmt::format("put the lower end first: {}..{}", last, first))};
  }
  values.push_back(first);
  double before = low;
  for (const double step : steps_of(*scale, low, high, points)) {
    std::string text = scale->spell(step);
    if (const double value = read_on(*scale, text).value_or(high); value > before && value < high) {
      values.push_back(std::move(text));
      before = value;
    }
  }
  if (high > low) {
    values.push_back(last);
  }
}

/// A comma within brackets belongs to a YAML value.
std::size_t end_of_item(std::string_view list) {
  int depth = 0;
  std::size_t at = 0;
  for (; at < list.size() && (list[at] != ',' || depth > 0); ++at) {
    depth += static_cast<int>(list[at] == '[' || list[at] == '{') -
             static_cast<int>(list[at] == ']' || list[at] == '}');
  }
  return at;
}

}  // namespace

std::vector<std::string> expand_values(std::string_view list, const Location& where) {
  std::vector<std::string> values;
  for (std::size_t start = 0; start <= list.size();) {
    std::string_view item = list.substr(start, end_of_item(list.substr(start)));
    start += item.size() + 1;
    item.remove_prefix(std::min(item.find_first_not_of(' '), item.size()));
    if (item.empty()) {
      throw InputError{where, "a value is missing", "give a list such as 1,2,5, or a range, 1..8"};
    }
    const bool is_path = item.starts_with("..") || item.find("/..") != item.npos;
    if (item.find("..") == item.npos || is_path) {
      values.emplace_back(item);
    } else {
      add_range(item, where, values);
    }
    if (values.size() > max_listed_values) {
      throw InputError{where, "there are more than " + counted(max_listed_values, "value"),
                       "list fewer"};
    }
  }
  return values;
}

std::optional<Magnitude> magnitude_of(std::string_view text) {
  for (const Scale& scale : scales) {
    if (const std::optional<double> number = read_on(scale, text)) {
      return Magnitude{*number, scale.unit, scale.unit_name};
    }
  }
  return std::nullopt;
}

}  // namespace gapsim
