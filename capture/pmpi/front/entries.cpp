// The functions that the program calls. Each has its MPI_ name and its PMPI_ name, because Fortran
// bindings end in one or the other. Recording there, once per outermost call, serves every binding
// and leaves MPI_IN_PLACE, statuses and indices for the binding itself to convert.

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "capture/pmpi/front/arrival.hpp"
#include "capture/pmpi/front/loader.hpp"

namespace gapsim::pmpi {
namespace {

enum class Function : std::uint16_t {
#define GAPSIM_C(number, name, ...) name = (number),  // NOLINT(bugprone-macro-parentheses)
#include "calls.inc"
};

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState thread;
Dispatch dispatch = nullptr;

struct Target {
  const char* name;
  std::atomic<void*> next = nullptr;
};

[[gnu::cold, gnu::noinline]] void* resolve(Target& target) {
  void* next = find_next(target.name);
  if (next == nullptr) {
    // Without capture, the loader would have ended the program in the same way.
    std::fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", target.name);
    std::_Exit(127);
  }
  target.next.store(next, std::memory_order_relaxed);
  return next;
}

void* next_of(Target& target) {
  void* next = target.next.load(std::memory_order_relaxed);
  return next != nullptr ? next : resolve(target);
}

[[gnu::noinline]] int enter(Arrival&& arrival, Target& target) {
  arrival.next = next_of(target);
  if (thread.inside) {
    return arrival.forward();
  }
  if (dispatch == nullptr) [[unlikely]] {
    const Function function{arrival.function};
    if (function == Function::MPI_Init || function == Function::MPI_Init_thread) {
      dispatch = load_back_end();
    }
    if (dispatch == nullptr) {
      thread.inside = true;
      const int result = arrival.forward();
      thread.inside = false;
      return result;
    }
  }
  arrival.thread = &thread;
  if (thread.fortran_site != nullptr) {
    arrival.site = thread.fortran_site;
  }
  return dispatch(arrival);
}

/// Enough for the longest call, its error code and the hidden lengths of its strings. A callee
/// ignores the words that it does not expect.
#define GAPSIM_WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n

/// Notes where the program made the call, which the C function would place inside the binding.
[[gnu::noinline]] void enter_fortran(GAPSIM_WORDS(Word), Target& target, const void* site) {
  const void* const outer = thread.fortran_site;
  thread.fortran_site = site;
  reinterpret_cast<void (*)(GAPSIM_WORDS(Word))>(next_of(target))(GAPSIM_WORDS());
  thread.fortran_site = outer;
}

}  // namespace

#define GAPSIM_LIST(...) __VA_ARGS__

#define GAPSIM_C_ENTRY(number, name, parameters, arguments)                                        \
  extern "C" [[gnu::visibility("default")]] int name parameters {                                  \
    static constinit Target target{#name};                                                         \
    return enter({{GAPSIM_LIST arguments}, nullptr, __builtin_return_address(0), nullptr, number}, \
                 target);                                                                          \
  }
#define GAPSIM_C(number, name, parameters, arguments) \
  GAPSIM_C_ENTRY(number, name, parameters, arguments) \
  GAPSIM_C_ENTRY(number, P##name, parameters, arguments)

#define GAPSIM_FORTRAN_ENTRY(name)                                          \
  extern "C" [[gnu::visibility("default")]] void name(GAPSIM_WORDS(Word)) { \
    static constinit Target target{#name};                                  \
    enter_fortran(GAPSIM_WORDS(), target, __builtin_return_address(0));     \
  }
#define GAPSIM_FORTRAN(name)        \
  GAPSIM_FORTRAN_ENTRY(name##_)     \
  GAPSIM_FORTRAN_ENTRY(name##_f08_) \
  GAPSIM_FORTRAN_ENTRY(name##_f08ts_)

#include "calls.inc"

}  // namespace gapsim::pmpi
