#pragma once

#include <filesystem>

#include "sim/base/unfinished.hpp"

namespace gapsim {

/// A new directory under TMPDIR, removed with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return directory_.path(); }

 private:
  Unfinished directory_;
};

}  // namespace gapsim
