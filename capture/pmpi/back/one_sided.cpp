#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/sizes.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

Context* window_of(const Invocation& call, MPI_Win window) {
  return lock(call)->windows.find(bits_of(window));
}

/// `sent` is the data that goes to the target of a get, if any does.
void access(Invocation& call, std::size_t target_position, Bytes bytes,
            std::span<const std::int64_t> sent = {}) {
  const std::size_t request = call.form() == Form::nonblocking ? 1 : 0;
  Started access{call.record(), window_of(call, call.last<MPI_Win>(request))};
  if (access.context == nullptr) {
    return handlers::unmodelled(call);
  }
  access.call.communicator = access.context->communicator.id;
  access.call.peer = access.context->peer(call.at<int>(target_position));
  access.call.bytes = access.call.peer == no_rank ? 0_B : bytes;
  access.call.values = sent;
  if (request != 0) {
    return perform(call, access);
  }
  // Without a request it does not wait for the transfer, so it never needs to be written early.
  write(call, call.run() ? access.call : call.record(Operation::local));
}

std::int64_t operand_size(MPI_Op op, Count count, MPI_Datatype type) {
  return op == MPI_NO_OP ? 0 : size_of(count, type);
}

/// Runs a synchronisation whose record `describe` completes. The position, if `tests`, is that of
/// the flag which tells success.
template <class Describe>
void synchronize(Invocation& call, MPI_Win window, Describe describe, bool tests = false) {
  Started step{call.record(), window_of(call, window)};
  if (step.context == nullptr) {
    return handlers::unmodelled(call);
  }
  step.call.communicator = step.context->communicator.id;
  {
    const Locked state{call};
    describe(step.call, *step.context);
  }
  const Operation operation = step.call.operation;
  // Other ranks wait for these, so another thread's call must not be written ahead of them.
  if (operation == Operation::fence || operation == Operation::expose ||
      operation == Operation::end_access) {
    return perform(call, step);
  }
  if (!call.run()) {
    write(call, call.record(Operation::local));
  } else if (tests && *call.at<int*>(call.position()) == 0) {
    lock(call)->timeline.fold_poll(call.record(), call.entry());
  } else {
    write(call, step.call);
  }
}

std::vector<std::int64_t>& epoch_of(const Call& record, Context& window) {
  const bool exposes =
      record.operation == Operation::expose || record.operation == Operation::end_exposure;
  return exposes ? window.origins : window.targets;
}

}  // namespace

/// The position is that of the communicator.
void handlers::make_window(Invocation& call) {
  Started agreement{call.record(), context_of(call, call.at<MPI_Comm>(call.position()))};
  if (agreement.context == nullptr) {
    return unmodelled(call);
  }
  agreement.call.communicator = agreement.context->communicator.id;
  Underway underway{call, {&agreement, 1}};
  if (underway.run()) {
    const Locked state{call};
    state->windows.add(bits_of(*call.last<MPI_Win*>()), state->define_over(*agreement.context));
  }
  underway.finish();
}

void handlers::free_window(Invocation& call) {
  const auto* window = call.at<MPI_Win*>(0);
  const auto freed = window == nullptr ? nullptr : lock(call)->windows.take(bits_of(*window));
  perform_on(call, freed.get());
}

// origin, count, type, target
void handlers::transfer(Invocation& call) {
  access(call, 3, bytes_of(call.at<Count>(1), call.at<MPI_Datatype>(2)));
}

// origin, count, type, result, count, type, target, displacement, count, type, operator
void handlers::get_accumulate(Invocation& call) {
  const std::int64_t sent =
      operand_size(call.at<MPI_Op>(10), call.at<Count>(1), call.at<MPI_Datatype>(2));
  access(call, 6, bytes_of(call.at<Count>(8), call.at<MPI_Datatype>(9)), {&sent, 1});
}

// origin, result, type, target, displacement, operator
void handlers::fetch_and_op(Invocation& call) {
  const auto type = call.at<MPI_Datatype>(2);
  const std::int64_t sent = operand_size(call.at<MPI_Op>(5), {1}, type);
  access(call, 3, bytes_of({1}, type), {&sent, 1});
}

// origin, expected, result, type, target
void handlers::compare_and_swap(Invocation& call) {
  const auto type = call.at<MPI_Datatype>(3);
  const std::int64_t sent = size_of({2}, type);
  access(call, 4, bytes_of({1}, type), {&sent, 1});
}

void handlers::synchronize_all(Invocation& call) {
  synchronize(call, call.last<MPI_Win>(), [](Call& record, Context&) { record.peer = any_rank; });
}

/// The position is that of the target.
void handlers::synchronize_target(Invocation& call) {
  synchronize(call, call.last<MPI_Win>(), [&](Call& record, Context& window) {
    record.peer = window.peer(call.at<int>(call.position()));
  });
}

void handlers::open_epoch(Invocation& call) {
  synchronize(call, call.last<MPI_Win>(), [&](Call& record, Context& window) {
    const std::vector<Rank> ranks = session->processes.ranks_of(call.at<MPI_Group>(0));
    epoch_of(record, window).assign(ranks.begin(), ranks.end());
    record.values = epoch_of(record, window);
  });
}

/// The position, if any, is that of the flag which tells success.
void handlers::close_epoch(Invocation& call) {
  synchronize(
      call, call.at<MPI_Win>(0),
      [](Call& record, Context& window) { record.values = epoch_of(record, window); },
      call.position() != 0);
}

}  // namespace gapsim::pmpi
