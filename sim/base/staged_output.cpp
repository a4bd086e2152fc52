#include "sim/base/staged_output.hpp"

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"

namespace gapsim {

namespace fs = std::filesystem;

StagedOutput::StagedOutput(const fs::path& target, Kind kind) : target_{target}, partial_{target} {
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
  partial_ = partial_path(target_);
  std::error_code error;
  fs::create_directories(kind == Kind::file ? partial_.parent_path() : partial_, error);
  if (error) {
    throw InputError{
        {target.string()}, "cannot write: " + error.message(), "choose a writable directory"};
  }
}

StagedOutput::~StagedOutput() {
  if (partial_ != target_) {
    std::error_code ignored;
    fs::remove_all(partial_, ignored);
  }
}

void StagedOutput::commit() {
  if (partial_ != target_) {
    fs::rename(partial_, target_);
  }
}

}  // namespace gapsim
