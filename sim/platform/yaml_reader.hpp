#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/platform/field.hpp"

namespace gapsim {

constexpr std::size_t max_yaml_bytes = 1U << 20U;
constexpr std::size_t max_yaml_depth = 32;
constexpr std::size_t max_yaml_values = 200'000;  ///< With every alias written out.

/// Lets a caller refuse a file past the limit before reading it.
void check_yaml_size(std::size_t bytes, const std::string& source);

/// Reads one YAML document. Refuses duplicate keys, decimal commas and input past the limits.
Field parse_yaml(std::string_view text, const std::string& source);

/// Applies "network.L=2us". A path picks an item of a list by its index, from 0; without an index
/// it goes on into every item.
void apply_override(Field& root, std::string_view assignment);

}  // namespace gapsim
