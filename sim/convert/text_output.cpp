#include "sim/convert/text_output.hpp"

#include <fmt/format.h>

#include "sim/base/error.hpp"

namespace gapsim::formats {

namespace fs = std::filesystem;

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
    // Messages name the output, and not the place where it grows.
    const std::string name = path_.string();
    throw InputError{{name.substr(0, name.rfind(".partial-"))},
                     "cannot write: " + system_reason(),
                     "choose a place in a writable directory with free space"};
  }
}

}  // namespace gapsim::formats
