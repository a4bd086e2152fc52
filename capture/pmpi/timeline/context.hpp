#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/trace/format/notes.hpp"

namespace gapsim::pmpi {

/// The bits of an MPI handle, which is a pointer in one library and an integer in another.
using Handle = std::uint64_t;

/// The processes behind a communicator, window or file, by their ranks in the trace.
struct Context : std::enable_shared_from_this<Context> {
  Communicator communicator;
  Neighbors neighbors;
  int position = 0;  ///< The caller's, among the members.

  // Of a window's current post-start-complete-wait epochs.
  std::vector<std::int64_t> origins;
  std::vector<std::int64_t> targets;

  [[nodiscard]] bool is_inter() const { return !communicator.remote_members.empty(); }
  /// The group that the ranks in a call refer to.
  [[nodiscard]] const std::vector<Rank>& peers() const {
    return is_inter() ? communicator.remote_members : communicator.members;
  }
  /// no_rank for anything that is not a member, as MPI_PROC_NULL.
  [[nodiscard]] Rank peer(int index) const {
    return static_cast<std::size_t>(index) < peers().size() ? peers()[index] : no_rank;
  }
};

class Contexts {
 public:
  /// Null for one that reaches processes outside the trace.
  Context* find(Handle handle) {
    if (handle != last_handle_ || last_ == nullptr) {
      const auto found = known_.find(handle);
      last_handle_ = handle;
      last_ = found == known_.end() ? nullptr : found->second.get();
    }
    return last_;
  }
  void add(Handle handle, std::shared_ptr<Context> context) {
    last_ = nullptr;
    known_[handle] = std::move(context);
  }
  std::shared_ptr<Context> take(Handle handle) {
    last_ = nullptr;
    auto entry = known_.extract(handle);
    return entry ? std::move(entry.mapped()) : nullptr;
  }

 private:
  std::unordered_map<Handle, std::shared_ptr<Context>> known_;
  Handle last_handle_ = 0;
  Context* last_ = nullptr;
};

/// Gives a new communicator the same id on all its members, without a message: a hash of the
/// members, of where it came from, and of how many such they have made before.
class ContextNames {
 public:
  CommunicatorId next(const Communicator& made, std::uint64_t origin);

 private:
  std::unordered_map<std::uint64_t, std::uint64_t> made_before_;
};

}  // namespace gapsim::pmpi
