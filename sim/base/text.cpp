#include "sim/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>

namespace gapsim {
namespace {

std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; unit + 1 != units.end() && std::abs(value) >= step - 0.05; ++unit) {
    value /= step;
  }
  return std::abs(value) < 9999 ? fmt::format("{:.4g} {}", value, *unit)
                                : fmt::format("{:.0f} {}", value, *unit);
}

}  // namespace

std::string to_text(Duration time) {
  return time == Duration::zero() ? "0 s"
                                  : scaled(to_seconds(time) * 1e9, 1000, {"ns", "us", "ms", "s"});
}

std::string to_text(Bytes size) {
  return scaled(static_cast<double>(count(size)), 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string to_text(TimePerByte rate) {
  return rate.picoseconds <= 0
             ? "unlimited"
             : scaled(rate.bytes_per_second(), 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"});
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string with_commas(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string share(Duration part, Duration whole) {
  const bool empty = whole == Duration::zero();
  return fmt::format("{:.1f}%", empty ? 0.0 : 100 * to_seconds(part) / to_seconds(whole));
}

std::string as_ranges(std::span<const std::int32_t> numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    text += fmt::format("{}{}", text.empty() ? "" : ",", numbers[first]);
    if (last > first) {
      text += fmt::format("-{}", numbers[last]);
    }
  }
  return text;
}

std::optional<std::vector<std::int32_t>> from_ranges(std::string_view text, std::int32_t limit) {
  const auto take_number = [&] {
    std::int32_t number = -1;
    text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
    return number;
  };
  const auto take = [&](char mark) {
    const bool present = text.starts_with(mark);
    text.remove_prefix(present ? 1 : 0);
    return present;
  };
  std::vector<std::int32_t> numbers;
  do {
    const std::int32_t first = take_number();
    const std::int32_t last = take('-') ? take_number() : first;
    if (first < 0 || last < first || last >= limit) {
      return std::nullopt;
    }
    for (std::int32_t number = first; number <= last; ++number) {
      numbers.push_back(number);
    }
  } while (take(','));
  return text.empty() ? std::optional{numbers} : std::nullopt;
}

std::string printable(std::string_view text) {
  std::string safe{text};
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
  return safe;
}

}  // namespace gapsim
