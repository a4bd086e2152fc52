#include "capture/pmpi/back/underway.hpp"

#include <array>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/sizes.hpp"

namespace gapsim::pmpi {
namespace {

bool was_cancelled(const MPI_Status& status) {
  int cancelled = 0;
  PMPI_Test_cancelled(&status, &cancelled);
  return cancelled != 0;
}

}  // namespace

void perform_on(Invocation& call, Context* context) {
  if (context == nullptr) {
    return handlers::unmodelled(call);
  }
  Started operation{call.record(), context};
  operation.call.communicator = context->communicator.id;
  perform(call, operation);
}

void write_file_time(Session& state, const Invocation& call) {
  const std::int64_t time = nanoseconds_in(call);
  Call rest = call.record(Operation::file_control, Flag::continued);
  rest.communicator = CommunicatorId::self;
  rest.values = {&time, 1};
  state.timeline.write(rest, call.entry());
}

void set_match(Call& record, const Context& context, const MPI_Status& status) {
  if (record.peer == no_rank) {
    return;
  }
  if (has(record.flags, Flag::wildcard)) {
    record.peer = context.peer(status.MPI_SOURCE);
    record.tag = status.MPI_TAG;
  }
  record.bytes = bytes_received(status);
}

void settle(Session& state, const Pending& pending, const MPI_Status& status) {
  Outcome outcome = pending.posted;
  if (pending.cancelling && was_cancelled(status)) {
    outcome.cancelled = true;
    state.timeline.amend(outcome);
  } else if (pending.is_receive) {
    outcome.bytes = bytes_received(status);
    if (pending.wildcard_context != nullptr) {
      outcome.peer = pending.wildcard_context->peer(status.MPI_SOURCE);
      outcome.tag = status.MPI_TAG;
      state.timeline.amend(outcome);
    } else if (outcome.bytes != pending.posted.bytes && state.timeline.holds(outcome.call)) {
      state.timeline.amend(outcome);
    }
  }
}

bool Underway::is_truncation(int error) {
  int kind = MPI_SUCCESS;
  PMPI_Error_class(error, &kind);
  return kind == MPI_ERR_TRUNCATE;
}

void Underway::write_early(Session& state) {
  state.underway = nullptr;
  written_early_ = true;
  reserve(state);
  for (const Started& operation : operations_) {
    state.requests[operation.call.request].posted.call =
        state.timeline.mark(operation.call, call_.entry());
  }
}

void Underway::reserve(Session& state) {
  for (auto& [record, context] : operations_) {
    record.request = state.requests.reserve();
    if (&record != &operations_.front().call) {
      record.flags = record.flags | Flag::continued;
    }
    Pending& pending = state.requests[record.request];
    pending.is_receive = record.operation == Operation::receive && record.peer != no_rank;
    pending.is_file_access = is_file_access(record.operation);
    pending.cancelling = false;
    pending.posted = {.peer = record.peer, .tag = record.tag, .bytes = record.bytes};
    pending.partner = blocking;
    if (has(record.flags, Flag::wildcard)) {
      pending.wildcard_context = context->shared_from_this();
    }
  }
}

void Underway::write_starts(Session& state) {
  if (written_early_) {
    state.timeline.write(call_.record(Operation::local, Flag::continued), call_.entry());
    return;
  }
  for (const Started& operation : operations_) {
    state.requests[operation.call.request].posted.call =
        state.timeline.write(operation.call, call_.entry());
  }
}

void Underway::write_blocking(Session& state, const MPI_Status* status) {
  auto& [first, context] = operations_.front();
  if (status != nullptr) {
    set_match(first, *context, *status);
  }
  if (operations_.size() == 1) {
    state.timeline.write(first, call_.entry());
    return;
  }
  const std::array received{std::int64_t{first.peer}, std::int64_t{first.tag},
                            static_cast<std::int64_t>(first.bytes)};
  Call& both = operations_.back().call;
  both.operation = Operation::sendrecv;
  both.flags = first.flags;
  both.values = received;
  state.timeline.write(both, call_.entry());
  both.values = {};
}

void Underway::write_end(Session& state, Operation operation) {
  std::vector<std::int64_t>& slots = state.scratch().values;
  slots.clear();
  for (const Started& started : operations_) {
    slots.push_back(started.call.request);
    state.requests.release(started.call.request);
  }
  Call end = call_.record(operation, Flag::continued);
  end.values = slots;
  state.timeline.write(end, call_.entry());
}

void Underway::remember(Session& state) {
  const auto& [record, context] = operations_.front();
  state.persistent[bits_of(*call_.last<MPI_Request*>())] = {
      record, {record.values.begin(), record.values.end()}, context->shared_from_this()};
  state.timeline.write(call_.record(Operation::local), call_.entry());
}

bool Underway::conclude(Session& state) {
  state.underway = nullptr;
  announced_ = false;
  if (succeeded_) [[likely]] {
    return true;
  }
  if (!written_early_) {
    state.timeline.write(call_.record(Operation::local), call_.entry());
    return false;
  }
  for (const Started& operation : operations_) {
    state.timeline.amend(
        {.call = state.requests[operation.call.request].posted.call, .cancelled = true});
  }
  write_end(state, Operation::release);
  return false;
}

void Underway::finish(const MPI_Status* status) {
  const Locked state{call_};
  if (!conclude(*state)) {
    return;
  }
  const Call& first = operations_.front().call;
  if (call_.form() == Form::persistent) {
    remember(*state);
  } else if (call_.form() == Form::nonblocking) {
    if (!written_early_) {
      reserve(*state);
    }
    const auto* handle = call_.last<MPI_Request*>();
    state->requests.bind(first.request, bits_of(*handle), handle);
    if (operations_.size() == 2) {
      // MPICH leaves the status of MPI_Isendrecv unset.
      state->requests[first.request].is_receive = false;
      state->requests[first.request].partner = operations_.back().call.request;
    }
    write_starts(*state);
  } else if (written_early_) {
    if (status != nullptr) {
      settle(*state, state->requests[first.request], *status);
    }
    write_end(*state, Operation::wait);
  } else {
    write_blocking(*state, status);
  }
}

void Underway::finish_starting(const MPI_Request* handles) {
  const Locked state{call_};
  if (!conclude(*state)) {
    return;
  }
  if (!written_early_) {
    reserve(*state);
  }
  for (const Started& operation : operations_) {
    state->requests.bind(operation.call.request, bits_of(*handles), handles);
    ++handles;
  }
  write_starts(*state);
}

}  // namespace gapsim::pmpi
