#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/base/temporary_directory.hpp"

namespace gapsim::test {

std::filesystem::path source_file(std::string_view relative);
std::filesystem::path built_file(std::string_view relative);

/// The message of the InputError that `action` throws, or nothing.
std::string input_error(const std::function<void()>& action);

struct Transcript {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary directory for one test.
class Workspace {
 public:
  std::filesystem::path operator/(std::string_view name) const { return root_ / name; }
  std::filesystem::path write(std::string_view name, std::string_view text) const;
  /// Runs a shell command here, as a user with the built programs on PATH would.
  Transcript run(std::string_view command) const;

 private:
  TemporaryDirectory directory_;
  std::filesystem::path root_ = directory_.path();
};

}  // namespace gapsim::test
