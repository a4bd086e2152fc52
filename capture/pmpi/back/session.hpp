#pragma once

#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "capture/pmpi/back/clock_alignment.hpp"
#include "capture/pmpi/back/invocation.hpp"
#include "capture/pmpi/back/known_processes.hpp"
#include "capture/pmpi/timeline/requests.hpp"

namespace gapsim::pmpi {

/// An operation that a call starts.
struct Started {
  Call call;
  Context* context = nullptr;
};

/// What MPI_Start will start.
struct Persistent {
  Call call;
  std::vector<std::int64_t> values;
  std::shared_ptr<Context> context;
};

/// Room that calls reuse, so that none allocates. Each thread has its own.
struct Scratch {
  std::vector<std::int64_t> values;
  std::vector<MPI_Request> handles;
  std::vector<MPI_Status> statuses;
  std::vector<Started> started;
};

/// Where this process's world stands in the trace.
struct World {
  std::filesystem::path directory;
  Manifest manifest;
  Rank rank = 0;           ///< This process's, in the trace.
  bool recording = false;  ///< If not, calls take the same path and nothing is written.
  ClockOffset offset;      ///< From this clock to the reference, at the start.
};

class Underway;

/// All that a rank knows between MPI_Init and MPI_Finalize. Reach it through a Locked.
struct Session {
  Session(World joined, RankFile& output, const Clock& calibrated, ClockAlignment aligned);

  /// Gives a new context its id, and defines it in the trace. Its members agree on `origin`.
  std::shared_ptr<Context> define(Context context, std::uint64_t origin);
  /// A context of its own for a window or a file over the members of `parent`.
  std::shared_ptr<Context> define_over(const Context& parent);
  Scratch& scratch() { return threads_overlap ? scratch_of_thread() : only_scratch; }
  static Scratch& scratch_of_thread();

  World world;
  RankFile& file;
  Clock clock;
  ClockAlignment alignment;
  Timeline timeline;
  const Invocation* finalize = nullptr;  ///< Once the program has entered it.

  Requests requests;
  std::unordered_map<Handle, Persistent> persistent;
  /// Requests that MPI_Request_get_status found complete, and that the program still holds.
  std::unordered_set<Handle> inspected;

  Contexts communicators;
  Contexts windows;
  Contexts files;
  ContextNames names;
  KnownProcesses processes;

  bool threads_overlap = false;  ///< MPI_THREAD_MULTIPLE.
  bool several_threads = false;  ///< A second thread has made a call.
  const ThreadState* first_thread = nullptr;
  std::mutex mutex;
  Underway* underway = nullptr;  ///< Inside MPI in some thread, and not yet written.
  Scratch only_scratch;
};

/// Null outside MPI_Init and MPI_Finalize, and in a forked child. Never freed: programs call MPI
/// from destructors and exit handlers.
extern Session* session;

/// Exclusive use of the session. It is never held across a call that can block.
class Locked {
 public:
  explicit Locked(const Invocation& call) : session_{*session}, thread_{call.thread()} {
    if (session_.threads_overlap) [[unlikely]] {
      acquire();
    }
  }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { thread_.left = session_.timeline.reached(); }

  Session* operator->() const { return &session_; }
  Session& operator*() const { return session_; }

 private:
  void acquire();

  Session& session_;
  ThreadState& thread_;
  std::unique_lock<std::mutex> lock_;
};

/// For one expression.
inline Locked lock(const Invocation& call) { return Locked{call}; }

/// Null if the trace does not hold all its members.
inline Context* context_of(const Invocation& call, MPI_Comm comm) {
  return lock(call)->communicators.find(bits_of(comm));
}

/// The time since the call was entered, as Call::values holds it.
inline std::int64_t nanoseconds_in(const Invocation& call) {
  return std::max(session->timeline.now() - call.entry().time, 0ns).count();
}

inline void write(const Invocation& call, const Call& record) {
  lock(call)->timeline.write(record, call.entry());
}

/// For a call that has run: it counts, and its time is reported.
void write_unmodelled(const Invocation& call);

}  // namespace gapsim::pmpi
