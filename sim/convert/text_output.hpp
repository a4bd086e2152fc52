#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace gapsim::formats {

/// Text too large to hold, written as it comes.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path);

  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    append(format, fmt::make_format_args(arguments...));
  }
  void close();

 private:
  void append(fmt::string_view format, fmt::format_args arguments);
  void check() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace gapsim::formats
