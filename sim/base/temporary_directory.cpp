#include "sim/base/temporary_directory.hpp"

#include <cstdlib>

#include "sim/base/error.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

fs::path make_directory() {
  const char* const chosen = std::getenv("TMPDIR");
  const fs::path parent = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  std::string pattern = parent / "gapsim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw InputError{{parent.string()},
                     "cannot make a temporary directory: " + system_reason(),
                     "set TMPDIR to a writable directory"};
  }
  return pattern;
}

}  // namespace

TemporaryDirectory::TemporaryDirectory() : directory_{make_directory()} {}

}  // namespace gapsim
