#include "sim/base/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <optional>
#include <sstream>

#include "sim/base/error.hpp"
#include "sim/base/unfinished.hpp"

namespace gapsim {

namespace fs = std::filesystem;

namespace {
fs::path chosen_installation;
}  // namespace

std::string read_text(const fs::path& file, std::string_view what) {
  std::ifstream stream{file, std::ios::binary};
  if (!stream || fs::is_directory(file)) {
    throw InputError{
        {file.string()},
        fmt::format("cannot read the {}: {}", what, stream ? "it is a directory" : system_reason()),
        "check the path and its permissions"};
  }
  std::ostringstream buffer;
  buffer << stream.rdbuf();
  return std::string{without_byte_order_mark(buffer.view())};
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

void write_text(const fs::path& file, std::string_view text) {
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  const bool in_place = fs::is_other(file);
  const fs::path target = in_place ? file : fs::weakly_canonical(file);
  const fs::path partial = in_place ? file : partial_path(target);
  const auto unfinished = in_place ? std::nullopt : std::make_optional<Unfinished>(partial);
  std::ofstream stream{partial, std::ios::binary};
  stream << text;
  stream.close();
  if (stream && (in_place || std::rename(partial.c_str(), target.c_str()) == 0)) {
    return;
  }
  throw InputError{{file.string()},
                   "cannot write: " + system_reason(),
                   "choose a file in a writable directory with free space"};
}

fs::path partial_path(const fs::path& target) {
  const fs::path named = target.has_filename() ? target : target.parent_path();
  return fmt::format("{}.partial-{}", named.string(), getpid());
}

void use_installation(const fs::path& prefix) { chosen_installation = prefix; }

fs::path installed_file(const fs::path& relative) {
  if (!chosen_installation.empty()) {
    return chosen_installation / relative;
  }
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

}  // namespace gapsim
