#pragma once

#include <nlohmann/json_fwd.hpp>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gapsim::cli {

/// Keeps keys in the order given. To build one, include <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

/// Writes to standard output. Throws InputError if that fails, as on a full disk.
void print(std::string_view text);
/// The one object of `--json`. Bytes that are not UTF-8 become U+FFFD.
void print_json(const Json& object);
/// "note: ..." on standard error.
void print_note(std::string_view text);

/// Columns as wide as their widest cell. Control characters in cells are replaced.
class Table {
 public:
  /// Columns are flush left, or flush right if the heading starts with '>', as in ">time". If all
  /// headings are empty there is no heading line.
  Table(std::initializer_list<std::string_view> headings)
      : Table{std::vector<std::string>{headings.begin(), headings.end()}} {}
  explicit Table(const std::vector<std::string>& headings);

  void add(std::vector<std::string> cells);
  /// Whether it has no rows besides the headings.
  [[nodiscard]] bool empty() const { return rows_.size() == 1; }

  /// Each line starts with `indent` blanks.
  [[nodiscard]] std::string text(std::size_t indent = 2) const;

 private:
  std::vector<bool> flush_right_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace gapsim::cli
