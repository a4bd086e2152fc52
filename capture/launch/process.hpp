#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gapsim {

struct Launch {
  std::vector<std::string> command;              ///< Found on PATH; no shell reads it.
  std::map<std::string, std::string> variables;  ///< Laid over this process's environment.
  bool output_to_stderr = false;                 ///< Keeps standard output free for results.
  /// If set, takes the standard output instead, line by line on another thread. Must not throw.
  std::function<void(std::string_view line)> read_line;
};

/// Runs a launcher such as mpirun to its end, passing on requests to stop. Returns its exit status
/// as a shell would: 128 + N after signal N. Throws InputError if it cannot start.
int run_and_wait(const Launch& launch);

}  // namespace gapsim
