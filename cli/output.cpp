#include "cli/output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gapsim::cli {
namespace {

/// In characters: UTF-8's continuation bytes take no room.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) {
    std::_Exit(EXIT_SUCCESS);  // The reader, such as `head`, has all that it wants.
  }
  throw InputError{{"standard output"},
                   "cannot write: " + system_reason(),
                   "send the output to a place with free space"};
}

void print_json(const Json& object) {
  print(object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void print_note(std::string_view text) { fmt::print(stderr, "note: {}\n", printable(text)); }

Table::Table(const std::vector<std::string>& headings) : widths_(headings.size()) {
  std::vector<std::string> cells;
  for (const std::string_view heading : headings) {
    flush_right_.push_back(heading.starts_with('>'));
    cells.emplace_back(heading.substr(flush_right_.back() ? 1 : 0));
  }
  add(std::move(cells));
}

void Table::add(std::vector<std::string> cells) {
  cells.resize(widths_.size());
  for (std::size_t column = 0; column < cells.size(); ++column) {
    cells[column] = printable(cells[column]);
    widths_[column] = std::max(widths_[column], width_of(cells[column]));
  }
  rows_.push_back(std::move(cells));
}

std::string Table::text(std::size_t indent) const {
  std::string text;
  for (const std::vector<std::string>& cells : rows_) {
    std::string line(indent, ' ');
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string padding(widths_[column] - width_of(cells[column]), ' ');
      line += flush_right_[column] ? padding + cells[column] : cells[column] + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty() || &cells != &rows_.front()) {
      text += line + '\n';
    }
  }
  return text;
}

}  // namespace gapsim::cli
