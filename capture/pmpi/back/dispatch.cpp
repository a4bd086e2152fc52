#include <cerrno>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/session.hpp"

namespace gapsim::pmpi {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): compilers give up deducing so long a std::array
constexpr Description descriptions[]{
#define GAPSIM_DESCRIBE(name, arity, form, large, handler, position, operation, flag) \
  {#name, handlers::handler, arity, position, Form::form, large, Operation::operation, Flag::flag},
#include "calls.inc"
};

// MPICH 4 declares every function of the table, so it can check them all.
#if MPI_VERSION >= 4 && defined(MPICH)
template <class... Parameters>
constexpr int arity_of(int (*)(Parameters...)) {
  return sizeof...(Parameters);
}
constexpr int arity_of(int (*)(int, ...)) { return 1; }

#define GAPSIM_DESCRIBE(name, arity, ...) static_assert(arity_of(name) == (arity));
#include "calls.inc"
#endif

/// Also unwinds if an error handler of the program throws.
class Inside {
 public:
  explicit Inside(ThreadState& thread) : thread_{thread} { thread_.inside = true; }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside() { thread_.inside = false; }

 private:
  ThreadState& thread_;
};

}  // namespace

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Description& description : descriptions) {
    names.emplace_back(description.name);
  }
  return names;
}

extern "C" [[gnu::visibility("default")]] int gapsim_capture_dispatch(Arrival& arrival) {
  const Inside inside{*arrival.thread};
  const Description& description = descriptions[arrival.function];
  if (session == nullptr && description.handler != handlers::init) {
    return arrival.forward();
  }
  Invocation call{arrival, description, session == nullptr ? 0ns : session->timeline.now()};
  try {
    description.handler(call);
  } catch (const std::bad_alloc&) {
    if (session != nullptr) {
      session->file.fail(ENOMEM);
    }
    if (!call.ran()) {
      call.run();
    }
  }
  return call.result();
}

}  // namespace gapsim::pmpi
