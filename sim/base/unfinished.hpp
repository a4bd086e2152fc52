#pragma once

#include <filesystem>

namespace gapsim {

/// Removes whatever lies at a path when it goes out of scope, or when a signal ends the program.
class Unfinished {
 public:
  explicit Unfinished(std::filesystem::path path);
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;
  ~Unfinished();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// For a program's main(). From then on Ctrl-C, SIGTERM, SIGHUP and SIGPIPE remove what is
/// unfinished before they end it, and a limit on file sizes is a write error like a full disk.
void clean_up_on_signals();

}  // namespace gapsim
