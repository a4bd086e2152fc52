#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gapsim::cli {

enum class ExitStatus : int { success = 0, beyond_max_error = 1, bad_input = 2, deadlock = 3 };

/// An option ("-o,--output") or, without dashes, a positional argument. Commands describe them as
/// data so that only one file compiles the argument parser.
struct Option {
  std::string names;
  std::variant<bool*, int*, std::optional<int>*, std::string*, std::vector<std::string>*> value;
  std::string placeholder;  ///< "FILE".
  std::string help;
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  /// Owns the values that `options` point to.
  std::function<ExitStatus()> run;
};

}  // namespace gapsim::cli
