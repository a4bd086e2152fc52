#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim::formats::ti {

// SMPI's constants.
constexpr int smpi_undefined = -333;
constexpr int smpi_any_tag = -444;
constexpr int smpi_any_source = -555;
/// Its replay files a pending request under its source less one.
constexpr int smpi_any_source_in_wait = smpi_any_source - 1;
constexpr int smpi_proc_null = -666;
constexpr int smpi_double = 0;
constexpr int smpi_byte = 6;

std::optional<std::int64_t> whole_number(std::string_view word);
/// In bytes; nothing for a number that is not one of SMPI's datatypes.
std::optional<std::uint64_t> type_size(std::int64_t code);

/// One action and its arguments, which are numbered from 0. Whatever is wrong with them throws an
/// InputError that names the line.
class Line {
 public:
  explicit Line(Rank ranks) : ranks_{ranks} {}

  /// `text` follows the rank.
  void load(std::string_view text, const std::string& file, std::size_t number);
  void set_default_type(int code) { default_type_ = code; }

  [[nodiscard]] std::string_view action() const { return action_; }
  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] Rank ranks() const { return ranks_; }
  /// Gives the action an argument that its writer left out.
  void insert(std::size_t at, std::string_view word);

  void expect(std::size_t least, std::size_t most, std::string_view usage) const;
  [[noreturn]] void fail(std::string_view cause, std::string_view fix) const;

  /// Finite, and of either sign.
  [[nodiscard]] double number(std::size_t at) const;
  [[nodiscard]] double amount(std::size_t at, double most) const;
  [[nodiscard]] std::int32_t integer(std::size_t at) const;
  [[nodiscard]] Rank rank(std::size_t at) const;
  /// Rank 0 if absent.
  [[nodiscard]] Rank root(std::size_t at) const { return at < size() ? rank(at) : 0; }
  [[nodiscard]] Rank destination(std::size_t at) const;
  [[nodiscard]] Rank source(std::size_t at) const;
  [[nodiscard]] std::int32_t tag(std::size_t at, bool may_be_any) const;
  /// Of the datatype at `at`, or of the default one if absent; nothing for a derived type.
  [[nodiscard]] std::optional<std::uint64_t> element_size(std::size_t at) const;
  [[nodiscard]] Bytes bytes(std::size_t count_at, std::size_t type_at) const;

 private:
  Rank ranks_;
  int default_type_ = smpi_byte;
  const std::string* file_ = nullptr;
  std::size_t number_ = 0;
  std::string_view action_;
  std::vector<std::string_view> words_;
};

}  // namespace gapsim::formats::ti
