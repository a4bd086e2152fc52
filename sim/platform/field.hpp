#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/base/quantity.hpp"

namespace gapsim {

/// A value in a YAML file, with aliases and merge keys resolved. Every accessor throws an
/// InputError that names the field, and its file and line or the option that set it.
struct Field {
  enum class Kind : std::uint8_t { scalar, list, map };

  Kind kind = Kind::scalar;
  std::string key;   ///< In its map, or its index in its list.
  std::string path;  ///< As --set would name it: "network.L".
  Location where;
  std::string scalar;
  std::vector<Field> children;  ///< As written; those set by options come last.
  bool from_option = false;

  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }

  /// The entries of a map. A key with nothing after it counts as an empty map.
  [[nodiscard]] std::span<const Field> entries() const;
  /// The items of a list. Anything else counts as a list of one.
  [[nodiscard]] std::span<const Field> items() const;
  /// Null if the map lacks the key.
  [[nodiscard]] const Field* find(std::string_view name) const;
  /// `example` is a value for the fix to show if the key is missing.
  [[nodiscard]] const Field& at(std::string_view name, std::string_view example) const;
  /// Refuses any other key, suggesting the nearest.
  void allow_keys(const std::vector<std::string_view>& known) const;

  [[nodiscard]] const std::string& text() const;
  /// For the parsers of quantities: parse_size(field.typed()).
  [[nodiscard]] Typed typed() const { return {text(), path, where}; }
  /// The index of the text among `choices`, in either case.
  [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& choices) const;
  /// The field as YAML on one line.
  [[nodiscard]] std::string to_flow() const;

  /// `fault` follows the field's name: "must be even".
  [[noreturn]] void refuse(std::string_view fault, std::string_view fix) const;
};

/// Text as a YAML scalar, quoted if need be.
std::string yaml_scalar(std::string_view text);

}  // namespace gapsim
