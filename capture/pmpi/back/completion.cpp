// Starting persistent requests, and every way in which a request ends. For a test, the position is
// that of the argument which tells success.

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

/// Frees the slots of a request, and adds them to `ended`.
void end_request(Session& state, RequestSlot slot, std::vector<std::int64_t>& ended) {
  for (; slot != blocking; slot = state.requests[slot].partner) {
    ended.push_back(slot);
    state.requests.release(slot);
  }
}

/// Writes a record that ends one request, or none.
void write_ending(Session& state, const Invocation& call, Operation operation, RequestSlot slot) {
  std::vector<std::int64_t>& ended = state.scratch().values;
  ended.clear();
  end_request(state, slot, ended);
  Call record = call.record(operation);
  record.values = ended;
  state.timeline.write(record, call.entry());
}

/// A wait or a test. It keeps the handles, which MPI overwrites as their requests complete.
class Completion {
 public:
  Completion(Invocation& call, int count, const MPI_Request* handles, int status_count)
      : call_{call}, handles_{handles}, scratch_{session->scratch()} {
    scratch_.handles.clear();
    for (int index = 0; handles != nullptr && index < count; ++index) {
      scratch_.handles.push_back(handles[index]);
    }
    if (std::ssize(scratch_.statuses) <= status_count) {
      scratch_.statuses.resize(status_count + 1);
    }
    statuses_ = call.statuses(scratch_.statuses.data());
    scratch_.values.clear();
  }

  /// Makes the call and writes it. On success `list` names what completed, through add().
  template <class List>
  void run(List list) {
    const bool succeeded = call_.run();
    Call record = call_.record();
    {
      const Locked state{call_};
      if (!succeeded) {
        add_those_freed();
      } else if (call_.position() != 0 && *call_.at<int*>(call_.position()) == 0) {
        return state->timeline.fold_poll(record, call_.entry());
      } else {
        list();
      }
      if (!met_stranger_ || !scratch_.values.empty()) {
        record.values = scratch_.values;
        state->timeline.write(record, call_.entry());
        if (only_files_ && !scratch_.values.empty()) [[unlikely]] {
          write_file_time(*state, call_);
        }
        return;
      }
    }
    write_unmodelled(call_);
  }

  void add(int index, int status_index) { retire(index, &statuses_[status_index]); }

 private:
  /// After an error, only the handles themselves tell what completed.
  void add_those_freed() {
    for (int index = 0; index < std::ssize(scratch_.handles); ++index) {
      if (handles_[index] == MPI_REQUEST_NULL) {
        retire(index, nullptr);
      }
    }
  }

  void retire(int index, const MPI_Status* status) {
    if (index == MPI_UNDEFINED || scratch_.handles[index] == MPI_REQUEST_NULL) {
      return;
    }
    Session& state = *session;
    const Handle handle = bits_of(scratch_.handles[index]);
    const RequestSlot slot = state.requests.take(handle, &handles_[index]);
    if (slot == blocking) {
      met_stranger_ |= state.inspected.erase(handle) == 0 && !state.persistent.contains(handle);
      return;
    }
    only_files_ &= state.requests[slot].is_file_access;
    if (status != nullptr) {
      settle(state, state.requests[slot], *status);
    }
    end_request(state, slot, scratch_.values);
  }

  Invocation& call_;
  const MPI_Request* handles_;
  Scratch& scratch_;
  const MPI_Status* statuses_ = nullptr;
  bool only_files_ = true;     ///< Then the wait is time spent on them, and not communication.
  bool met_stranger_ = false;  ///< A request that an unmodelled call made.
};

/// Lists what the requests start. False if any of them is unmodelled.
bool describe_starts(Invocation& call, std::span<const MPI_Request> handles,
                     std::vector<Started>& operations) {
  const Locked state{call};
  const Call own = call.record();
  operations.clear();
  for (const MPI_Request& handle : handles) {
    const auto found = state->persistent.find(bits_of(handle));
    if (found == state->persistent.end()) {
      return false;
    }
    const Persistent& planned = found->second;
    Call& record = operations.emplace_back(Started{planned.call, planned.context.get()}).call;
    record.function = own.function;
    record.site = own.site;
    record.values = planned.values;
  }
  return true;
}

void start(Invocation& call, int count, const MPI_Request* handles) {
  if (count <= 0 || handles == nullptr) {
    return handlers::local_call(call);
  }
  std::vector<Started>& operations = session->scratch().started;
  if (!describe_starts(call, {handles, handles + count}, operations)) {
    return handlers::unmodelled(call);
  }
  Underway underway{call, operations};
  underway.run();
  underway.finish_starting(handles);
}

}  // namespace

void handlers::start_one(Invocation& call) { start(call, 1, call.at<MPI_Request*>(0)); }

void handlers::start_all(Invocation& call) {
  start(call, call.at<int>(0), call.at<MPI_Request*>(1));
}

void handlers::complete_one(Invocation& call) {
  Completion completion{call, 1, call.at<MPI_Request*>(0), 1};
  completion.run([&] { completion.add(0, 0); });
}

void handlers::complete_any(Invocation& call) {
  Completion completion{call, call.at<int>(0), call.at<MPI_Request*>(1), 1};
  completion.run([&] { completion.add(*call.at<int*>(2), 0); });
}

void handlers::complete_some(Invocation& call) {
  Completion completion{call, call.at<int>(0), call.at<MPI_Request*>(1), call.at<int>(0)};
  completion.run([&] {
    const auto [completed, indices] = call.arguments<int*, int*>(2);
    for (int i = 0; *completed != MPI_UNDEFINED && i < *completed; ++i) {
      completion.add(indices[i], i);
    }
  });
}

void handlers::complete_all(Invocation& call) {
  const int count = call.at<int>(0);
  Completion completion{call, count, call.at<MPI_Request*>(1), count};
  completion.run([&] {
    for (int i = 0; i < count; ++i) {
      completion.add(i, i);
    }
  });
}

void handlers::inspect_request(Invocation& call) {
  MPI_Status spare;
  const MPI_Status* status = call.statuses(&spare);
  const bool succeeded = call.run();
  const Locked state{call};
  if (succeeded && *call.at<int*>(1) == 0) {
    return state->timeline.fold_poll(call.record(), call.entry());
  }
  const Handle handle = bits_of(call.at<MPI_Request>(0));
  const RequestSlot slot = succeeded ? state->requests.take(handle, nullptr) : blocking;
  if (slot != blocking) {
    state->inspected.insert(handle);
    settle(*state, state->requests[slot], *status);
  }
  write_ending(*state, call, Operation::wait, slot);
}

void handlers::cancel(Invocation& call) {
  if (const auto* handle = call.at<MPI_Request*>(0)) {
    const Locked state{call};
    if (const RequestSlot slot = state->requests.find(bits_of(*handle), handle)) {
      state->requests[slot].cancelling = true;
    }
  }
  local_call(call);
}

void handlers::free_request(Invocation& call) {
  const auto* handle = call.at<MPI_Request*>(0);
  if (handle == nullptr) {
    return local_call(call);
  }
  RequestSlot slot = blocking;
  bool outcome_matters = false;
  {
    const Locked state{call};
    state->persistent.erase(bits_of(*handle));
    state->inspected.erase(bits_of(*handle));
    slot = state->requests.take(bits_of(*handle), handle);
    outcome_matters = slot != blocking && (state->requests[slot].cancelling ||
                                           state->requests[slot].wildcard_context != nullptr);
  }
  // This is the last chance to learn it.
  int complete = 0;
  MPI_Status status;
  if (outcome_matters) {
    PMPI_Request_get_status(*handle, &complete, &status);
  }
  call.run();
  const Locked state{call};
  if (complete != 0) {
    settle(*state, state->requests[slot], status);
  }
  write_ending(*state, call, slot == blocking ? Operation::local : Operation::release, slot);
}

}  // namespace gapsim::pmpi
