#pragma once

#include <filesystem>
#include <optional>

#include "sim/base/unfinished.hpp"

namespace gapsim {

/// Makes output appear whole or not at all: it grows at path(), beside its target, until commit().
class StagedOutput {
 public:
  enum class Kind {
    file,       ///< Replaces a file. A device or a pipe is written to directly.
    directory,  ///< Never replaces anything but an empty directory.
  };

  /// Throws InputError if the target is in the way.
  StagedOutput(const std::filesystem::path& target, Kind kind);

  [[nodiscard]] const std::filesystem::path& path() const {
    return partial_ ? partial_->path() : target_;
  }
  /// Absolute.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  void commit();

 private:
  std::filesystem::path target_;
  std::optional<Unfinished> partial_;
};

}  // namespace gapsim
