#include "sim/convert/staging.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "sim/base/error.hpp"

namespace gapsim::formats {

namespace fs = std::filesystem;

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = fs::temp_directory_path() / "gapsim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw InputError{{fs::temp_directory_path().string()},
                     "cannot make a temporary directory: " + system_reason(),
                     "set TMPDIR to a writable directory"};
  }
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

TextFile::TextFile(fs::path path) : path_{std::move(path)}, stream_{path_, std::ios::binary} {
  check();
}

void TextFile::append(fmt::string_view format, fmt::format_args arguments) {
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender{text}, format, arguments);
  stream_.write(text.data(), std::ssize(text));
  check();
}

void TextFile::close() {
  stream_.close();
  check();
}

void TextFile::check() const {
  if (!stream_) {
    throw InputError{{path_.string()},
                     "cannot write: " + system_reason(),
                     "choose a place in a writable directory with free space"};
  }
}

}  // namespace gapsim::formats
