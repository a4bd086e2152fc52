#include "sim/base/temporary_directory.hpp"

#include <cstdlib>

#include "sim/base/error.hpp"

namespace gapsim {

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

}  // namespace gapsim
