#include "sim/fit/sample_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/base/text.hpp"

namespace gapsim::fit {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace

Row::Row(std::string_view line, std::string_view separators, const Location& where)
    : where_{where} {
  while (!line.empty()) {
    const std::size_t end = std::min(line.find_first_of(separators), line.size());
    fields_.push_back(trimmed(line.substr(0, end)));
    line = trimmed(line.substr(std::min(end + 1, line.size())));
  }
}

double Row::number(std::size_t column) const { return bounded(column, 0, 1e18); }

std::int64_t Row::bytes(std::size_t column) const { return std::llround(bounded(column, 0, 1e12)); }

int Row::count(std::size_t column) const { return static_cast<int>(bounded(column, 1, 1e9)); }

double Row::seconds(std::size_t column, double unit) const {
  return bounded(column, 0, 1e5 / unit) * unit;
}

void Row::require(std::size_t columns, std::string_view layout) const {
  if (size() < columns) {
    throw InputError{where_, fmt::format("the line has {}", counted(size(), "column")),
                     fmt::format("give '{}', or remove the line if it was cut short", layout)};
  }
}

double Row::bounded(std::size_t column, double least, double most) const {
  const std::string_view field = text(column);
  double value = 0;
  const auto [end, failure] = std::from_chars(field.begin(), field.end(), value);
  if (failure != std::errc{} || end != field.end() || std::isnan(value) || value < least ||
      value > most) {
    throw InputError{where_,
                     fmt::format("'{}' is not a number from {:g} to {:g}",
                                 printable(field.substr(0, 40)), least, most),
                     "correct the line, or remove it"};
  }
  return value;
}

void for_each_line(std::string_view text, const std::string& source,
                   const std::function<void(std::string_view line, const Location& where)>& visit) {
  Location where{source};
  while (!text.empty()) {
    ++where.line;
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (const std::string_view line = trimmed(text.substr(0, end)); !line.empty()) {
      visit(line, where);
    }
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
}

}  // namespace gapsim::fit
