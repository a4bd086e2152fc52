#include "sim/platform/simgrid_module.hpp"

#include <dlfcn.h>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"

namespace gapsim {

SimGridModule& simgrid_module() {
  static SimGridModule* const module = [] {
    const std::string file = installed_file("lib/gapsim/simgrid.so");
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, "gapsim_open_simgrid");
    if (entry == nullptr) {
      throw InputError{{},
                       std::string{"cannot load SimGrid: "} + dlerror(),
                       "install SimGrid's library, and keep lib/gapsim beside gapsim's bin folder"};
    }
    return reinterpret_cast<SimGridModule* (*)()>(entry)();
  }();
  return *module;
}

}  // namespace gapsim
