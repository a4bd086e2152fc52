#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gapsim {

struct RecordedRun {
  int exit_status = 0;
  bool has_trace = false;
};

/// Runs `command` with the capture library preloaded into every process that it starts. Throws
/// InputError, before starting anything, if `directory` cannot take a new trace.
RecordedRun record(const std::vector<std::string>& command, const std::filesystem::path& directory);

}  // namespace gapsim
