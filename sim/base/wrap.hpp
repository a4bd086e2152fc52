#pragma once

#include <string>
#include <string_view>

namespace gapsim {

/// Whole lines of at most 100 columns, broken at blanks. The first starts with `lead` and the
/// others with `indent`.
std::string wrapped(std::string_view text, std::string_view lead, std::string_view indent);

}  // namespace gapsim
