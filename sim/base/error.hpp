#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gapsim {

/// Where bad input stands: a file or an option, with its line if it has lines.
struct Location {
  std::string source;
  std::size_t line = 0;
};

/// A fault in what the user gave. what() reads "file:line: error: cause", then "  fix: ...".
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, std::string_view cause, std::string_view fix);
};

/// A fix for a mistyped word: the nearest of `choices` if one is near, or else all of them.
std::string suggest(std::string_view typed, std::span<const std::string_view> choices);

/// The text of errno.
std::string system_reason();

}  // namespace gapsim
