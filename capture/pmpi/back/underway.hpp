#pragma once

#include <span>

#include "capture/pmpi/back/session.hpp"

namespace gapsim::pmpi {

/// A call that starts operations, from just before MPI gets it until it has been written.
///
/// It is normally written when it returns. But other threads' calls may depend on it, so if one of
/// them is to be written first, this one is written then, as non-blocking, and a wait follows when
/// it returns. The one stream of records thus never blocks where the threads did not.
class Underway {
 public:
  /// Two operations of one call, other than MPI_Startall, are a receive and then a send.
  Underway(Invocation& call, std::span<Started> operations)
      : call_{call}, operations_{operations} {}
  Underway(const Underway&) = delete;
  Underway& operator=(const Underway&) = delete;
  ~Underway() {
    if (announced_) [[unlikely]] {
      lock(call_)->underway = nullptr;
    }
  }

  /// Makes the real call, and tells whether the operations took place.
  bool run() {
    if (session->threads_overlap && call_.form() != Form::persistent) [[unlikely]] {
      lock(call_)->underway = this;
      announced_ = true;
    }
    succeeded_ = call_.run() || is_truncation(call_.result());
    return succeeded_;
  }
  /// Writes the call, in whichever form it has. `status` is that of a blocking receive.
  void finish(const MPI_Status* status = nullptr);
  /// Writes a call that has started persistent requests, one for each operation.
  void finish_starting(const MPI_Request* handles);

  [[nodiscard]] bool written_early() const { return written_early_; }
  [[nodiscard]] const ThreadState& thread() const { return call_.thread(); }
  void write_early(Session& state);

 private:
  /// A truncated receive reports an error, yet it has taken its message.
  static bool is_truncation(int error);
  /// Returns false, having written it, if the call failed.
  bool conclude(Session& state);
  void reserve(Session& state);
  void write_starts(Session& state);
  void write_blocking(Session& state, const MPI_Status* status);
  void write_end(Session& state, Operation operation);
  void remember(Session& state);

  Invocation& call_;
  std::span<Started> operations_;
  bool announced_ = false;
  bool written_early_ = false;
  bool succeeded_ = false;
};

/// Runs and writes a call that starts one operation.
inline void perform(Invocation& call, Started& operation, const MPI_Status* status = nullptr) {
  Underway underway{call, {&operation, 1}};
  underway.run();
  underway.finish(status);
}

/// Runs and writes a collective that has no arguments to record. `context` may be null.
void perform_on(Invocation& call, Context* context);

/// Adds the time that a call has taken so far to a file access that was written before.
void write_file_time(Session& state, const Invocation& call);

/// Tells a receive's record what it matched, or any record that it was cancelled.
void settle(Session& state, const Pending& pending, const MPI_Status& status);

/// Fills in a receive or a probe from its status.
void set_match(Call& record, const Context& context, const MPI_Status& status);

}  // namespace gapsim::pmpi
