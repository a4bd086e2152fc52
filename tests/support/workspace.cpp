#include "tests/support/workspace.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"

namespace gapsim::test {

namespace fs = std::filesystem;

fs::path source_file(std::string_view relative) { return fs::path{GAPSIM_SOURCE_DIR} / relative; }
fs::path built_file(std::string_view relative) { return fs::path{GAPSIM_BUILD_DIR} / relative; }

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

fs::path Workspace::write(std::string_view name, std::string_view text) const {
  fs::create_directories((root_ / name).parent_path());
  write_text(root_ / name, text);
  return root_ / name;
}

Transcript Workspace::run(std::string_view command) const {
  const std::string script = fmt::format(
      "cd '{}' && export PATH='{}':\"$PATH\" OMPI_ALLOW_RUN_AS_ROOT=1 "
      "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 && ({}\n) >.out 2>.err </dev/null",
      root_.string(), built_file("bin").string(), command);
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), read_text(root_ / ".out", "output"),
          read_text(root_ / ".err", "output")};
}

}  // namespace gapsim::test
