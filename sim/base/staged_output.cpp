#include "sim/base/staged_output.hpp"

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"

namespace gapsim {

namespace fs = std::filesystem;

StagedOutput::StagedOutput(const fs::path& target, Kind kind) : target_{target} {
  if (kind == Kind::file && fs::is_other(target)) {
    return;
  }
  const bool replaceable = kind == Kind::file ? !fs::is_directory(target)
                                              : fs::is_directory(target) && fs::is_empty(target);
  if (fs::exists(target) && !replaceable) {
    throw InputError{{target.string()},
                     "it exists already, and is left as it is",
                     "choose a new name for the output, or remove this one"};
  }
  target_ = fs::weakly_canonical(fs::absolute(target));
  partial_.emplace(partial_path(target_));
  std::error_code error;
  fs::create_directories(kind == Kind::file ? path().parent_path() : path(), error);
  if (error) {
    throw InputError{
        {target.string()}, "cannot write: " + error.message(), "choose a writable directory"};
  }
}

void StagedOutput::commit() {
  if (partial_) {
    fs::rename(path(), target_);
  }
}

}  // namespace gapsim
