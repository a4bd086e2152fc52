#include "capture/launch/recording.hpp"

#include <unistd.h>

#include <cstdlib>

#include "capture/launch/process.hpp"
#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path capture_library() {
  fs::path library = installed_file("lib/libgapsim_capture.so");
  if (!fs::exists(library)) {
    throw InputError{{library.string()},
                     "the capture library is missing",
                     "build it with './run build', or install gapsim again"};
  }
  if (library.string().find_first_of(" :") != std::string::npos) {
    throw InputError{{library.string()},
                     "LD_PRELOAD cannot name a path with a space or a colon",
                     "move or install gapsim under a path without them"};
  }
  return library;
}

/// Returns whether it had to make the directory.
bool prepare(const fs::path& directory) {
  std::error_code failure;
  const bool made = fs::create_directories(directory, failure);
  if (failure || access(directory.c_str(), R_OK | W_OK | X_OK) != 0) {
    throw InputError{
        {directory.string()},
        "cannot write a trace here: " + (failure ? failure.message() : system_reason()),
        "name a writable directory with -o"};
  }
  if (holds_trace(directory)) {
    throw InputError{
        {directory.string()}, "it already holds a trace", "remove it, or name another with -o"};
  }
  return made;
}

/// Hydra hands remote ranks the whole environment, and so does srun unless told otherwise. Open MPI
/// hands on only what is listed.
std::map<std::string, std::string> variables_for(const fs::path& library,
                                                 const fs::path& directory) {
  const std::string preloaded = variable("LD_PRELOAD");
  std::map<std::string, std::string> variables{
      {"LD_PRELOAD", preloaded.empty() ? library.string() : preloaded + ":" + library.string()},
      {"GAPSIM_TRACE_DIR", fs::absolute(directory).string()},
      // The list behind mpirun's --tune. Unlike -x it holds for every program of the command and
      // inside scripts; unlike mca_base_env_list it does not forbid the user's own -x.
      {"OMPI_MCA_mca_base_env_list_internal", "LD_PRELOAD;GAPSIM_TRACE_DIR"}};
  if (const std::string exported = variable("SLURM_EXPORT_ENV");
      !exported.empty() && exported != "ALL") {
    variables["SLURM_EXPORT_ENV"] =
        (exported == "NONE" ? "" : exported + ",") + "LD_PRELOAD,GAPSIM_TRACE_DIR";
  }
  return variables;
}

}  // namespace

RecordedRun record(const std::vector<std::string>& command, const fs::path& directory) {
  const fs::path library = capture_library();
  const bool made = prepare(directory);
  const auto remove_if_unused = [&] {
    if (made) {
      rmdir(directory.c_str());
    }
  };
  try {
    const int status = run_and_wait({command, variables_for(library, directory)});
    remove_if_unused();
    return {status, fs::exists(directory / manifest_name(0))};
  } catch (const InputError&) {
    remove_if_unused();
    throw;
  }
}

}  // namespace gapsim
