#include <array>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/sizes.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

void address_send(Call& record, const Context& context, int destination, int tag, Bytes bytes) {
  record.operation = Operation::send;
  record.peer = context.peer(destination);
  record.tag = tag;
  record.communicator = context.communicator.id;
  record.bytes = record.peer == no_rank ? 0_B : bytes;
}

void address_receive(Call& record, const Context& context, int source, int tag, Bytes capacity) {
  record.peer = source == MPI_ANY_SOURCE ? any_rank : context.peer(source);
  record.tag = tag == MPI_ANY_TAG ? any_tag : tag;
  record.communicator = context.communicator.id;
  if (record.peer != no_rank) {
    record.bytes = capacity;
    record.flags = record.peer == any_rank || record.tag == any_tag ? Flag::wildcard : Flag::none;
  }
}

/// Runs a probe of any form, and writes it unless it found a message, which is then in `record`.
bool find_message(Invocation& call, Call& record) {
  MPI_Status spare;
  const MPI_Status* status = call.statuses(&spare);
  if (!call.run()) {
    write(call, call.record(Operation::local));
    return false;
  }
  if (call.form() == Form::nonblocking && *call.at<int*>(3) == 0) {
    lock(call)->timeline.fold_poll(record, call.entry());
    return false;
  }
  const auto [source, tag, comm] = call.arguments<int, int, MPI_Comm>();
  const Context* context = context_of(call, comm);
  if (context == nullptr) {
    write_unmodelled(call);
    return false;
  }
  address_receive(record, *context, source, tag, 0_B);
  set_match(record, *context, *status);
  return true;
}

/// Claimed messages share the table of requests, under keys that no request has.
Handle key_of(MPI_Message message) { return bits_of(message) ^ (Handle{1} << 62U); }

}  // namespace

void handlers::send(Invocation& call) {
  const auto [count, type, destination, tag, comm] =
      call.arguments<Count, MPI_Datatype, int, int, MPI_Comm>(1);
  Started sent{call.record(), context_of(call, comm)};
  if (sent.context == nullptr) {
    return unmodelled(call);
  }
  address_send(sent.call, *sent.context, destination, tag, bytes_of(count, type));
  perform(call, sent);
}

void handlers::receive(Invocation& call) {
  const auto [count, type, source, tag, comm] =
      call.arguments<Count, MPI_Datatype, int, int, MPI_Comm>(1);
  Started received{call.record(), context_of(call, comm)};
  if (received.context == nullptr) {
    return unmodelled(call);
  }
  // A blocking receive learns its size from its status.
  const bool blocks = call.form() == Form::blocking;
  address_receive(received.call, *received.context, source, tag,
                  blocks && !session->threads_overlap ? 0_B : bytes_of(count, type));
  MPI_Status spare;
  perform(call, received, blocks ? call.statuses(&spare) : nullptr);
}

/// The position is that of the receive's count.
void handlers::sendrecv(Invocation& call) {
  Context* context = context_of(call, call.last<MPI_Comm>(1));
  if (context == nullptr) {
    return unmodelled(call);
  }
  const auto [count, type, destination, tag] = call.arguments<Count, MPI_Datatype, int, int>(1);
  const auto [room, received_type] = call.arguments<Count, MPI_Datatype>(call.position());
  std::array halves{Started{call.record(Operation::receive), context},
                    Started{call.record(), context}};
  address_receive(halves[0].call, *context, call.last<int>(3), call.last<int>(2),
                  bytes_of(room, received_type));
  address_send(halves[1].call, *context, destination, tag, bytes_of(count, type));
  MPI_Status spare;
  const MPI_Status* status = nullptr;
  if (call.form() == Form::blocking) {
    status = call.statuses(&spare);
  } else {
    halves[0].call.flags = Flag::none;  // No status will tell the match, so the replay finds it.
  }
  Underway underway{call, halves};
  underway.run();
  underway.finish(status);
}

void handlers::probe(Invocation& call) {
  Call record = call.record();
  if (find_message(call, record)) {
    // Another thread's receive may take the message and be written first; a replay would then
    // probe for ever.
    const Locked state{call};
    state->timeline.write(state->several_threads ? call.record(Operation::local) : record,
                          call.entry());
  }
}

void handlers::matched_probe(Invocation& call) {
  Call record = call.record();
  if (find_message(call, record)) {
    const auto* message = call.last<MPI_Message*>(1);
    const Locked state{call};
    record.request = state->requests.reserve();
    state->requests[record.request] = {};
    state->requests.bind(record.request, key_of(*message), message);
    state->timeline.write(record, call.entry());
  }
}

void handlers::matched_receive(Invocation& call) {
  const auto* message = call.at<MPI_Message*>(3);
  const std::int64_t slot =
      message == nullptr ? blocking : lock(call)->requests.take(key_of(*message), message);
  if (slot == blocking) {
    return unmodelled(call);
  }
  const bool goes_on = call.run() && call.form() == Form::nonblocking;
  const Locked state{call};
  Call record = call.record(goes_on ? Operation::local : Operation::wait);
  if (goes_on) {
    const auto* handle = call.last<MPI_Request*>();
    state->requests.bind(slot, bits_of(*handle), handle);
  } else {
    record.values = {&slot, 1};
    state->requests.release(slot);
  }
  state->timeline.write(record, call.entry());
}

}  // namespace gapsim::pmpi
