#include "capture/pmpi/front/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>

namespace gapsim::pmpi {
namespace {

struct Family {
  const char* marker;  ///< A symbol of this family's binary interface alone.
  const char* back_end;
};

constexpr std::array families{
    Family{"ompi_mpi_comm_world", "$ORIGIN/gapsim/libgapsim_capture_openmpi.so"},
    Family{"MPIR_Dup_fn", "$ORIGIN/gapsim/libgapsim_capture_mpich.so"}};

Dl_info object_of(const void* address) {
  Dl_info object{};
  dladdr(address, &object);
  return object;
}

/// The file of the loaded object at `position`; null past the last. Nothing may be opened during
/// the walk, which holds the loader's lock.
const char* loaded_file(int position) {
  struct Search {
    int left;
    const char* file;
  } search{position, nullptr};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* state) {
        Search& found = *static_cast<Search*>(state);
        found.file = found.left-- == 0 ? object->dlpi_name : nullptr;
        return found.file != nullptr ? 1 : 0;
      },
      &search);
  return search.file;
}

void warn(const char* reason) {
  std::fprintf(stderr,
               "gapsim: warning: nothing is recorded: %s\n"
               "  fix: build capture/ with this program's MPI, of the Open MPI or MPICH family\n",
               reason);
}

}  // namespace

void* find_next(const char* name) {
  if (void* next = dlsym(RTLD_NEXT, name)) {
    return next;
  }
  const void* ours = object_of(&families).dli_fbase;
  for (int position = 1; const char* file = loaded_file(position); ++position) {
    if (void* library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD)) {
      void* next = dlsym(library, name);
      if (next != nullptr && object_of(next).dli_fbase != ours) {
        return next;  // The library stays open, since the address is kept.
      }
      dlclose(library);
    }
  }
  return nullptr;
}

Dispatch load_back_end() {
  // The back end finds MPI among the global symbols.
  const char* file = object_of(find_next("PMPI_Init")).dli_fname;
  void* mpi = file == nullptr ? nullptr : dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  for (const Family& family : families) {
    if (mpi == nullptr || dlsym(mpi, family.marker) == nullptr) {
      continue;
    }
    void* back_end = dlopen(family.back_end, RTLD_NOW);
    void* dispatch = back_end == nullptr ? nullptr : dlsym(back_end, "gapsim_capture_dispatch");
    if (dispatch == nullptr) {
      warn(dlerror());
    }
    return reinterpret_cast<Dispatch>(dispatch);
  }
  warn("the program's MPI library is of an unknown kind");
  return nullptr;
}

}  // namespace gapsim::pmpi
