#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/quantity.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim {

/// Reads a YAML platform, or a SimGrid XML file whose LogGP values are among `overrides`. Each
/// override is the argument of one --set, such as "network.L=2us".
Platform load_platform(const std::filesystem::path& file,
                       const std::vector<std::string>& overrides = {});

/// The same from YAML text. `source` names it in errors, and files that it names lie beside it.
Platform parse_platform(std::string_view text, const std::vector<std::string>& overrides = {},
                        const std::string& source = "platform.yaml");

/// A short file that loads as the same platform, but for times and rates rounded to `digits`
/// significant digits. Comments and further top-level sections can be appended to it.
std::string to_yaml(const Platform& platform, int digits = all_digits);

}  // namespace gapsim
