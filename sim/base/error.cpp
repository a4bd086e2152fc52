#include "sim/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <numeric>
#include <system_error>
#include <vector>

namespace gapsim {
namespace {

std::string prefix(const Location& where) {
  if (where.source.empty()) {
    return "gapsim";
  }
  return where.line == 0 ? where.source : fmt::format("{}:{}", where.source, where.line);
}

/// Levenshtein distance, blind to case.
std::size_t distance(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

InputError::InputError(const Location& where, std::string_view cause, std::string_view fix)
    : std::runtime_error{fmt::format("{}: error: {}\n  fix: {}", prefix(where), cause, fix)} {}

std::string suggest(std::string_view typed, std::span<const std::string_view> choices) {
  const auto from_typed = [&](std::string_view choice) { return distance(typed, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, from_typed);
  if (nearest != choices.end() && from_typed(*nearest) <= (typed.size() + 2) / 3 &&
      from_typed(*nearest) < typed.size()) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("use one of: {}", fmt::join(choices, ", "));
}

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace gapsim
