#include "sim/mpi/point_to_point.hpp"

#include "sim/mpi/eager.hpp"

namespace gapsim {
namespace {

[[gnu::noinline]] MessageId meet_among_wildcards(World& world, Rank receiver,
                                                 const Envelope& envelope, bool sending) {
  WildcardMailbox& mailbox = world.wildcard_mailboxes[receiver];
  MessageId id = mailbox.match(world.messages, envelope, sending);
  if (id == no_id) {
    id = world.new_message(envelope, receiver);
    mailbox.push_back(id, sending);
  } else if (sending) {
    world.messages[id].envelope = envelope;
  }
  return id;
}

/// The message that the other side has left at the receiver, or else a new one left for it.
[[gnu::always_inline]] inline MessageId meet(World& world, Process& receiver,
                                             const Envelope& envelope, bool sending) {
  if (receiver.wildcards && !is_internal(envelope.tag)) [[unlikely]] {
    return meet_among_wildcards(world, receiver.rank, envelope, sending);
  }
  return receiver.mailbox.meet(
      world.messages, envelope, sending, [](MessageId) {},
      [&] { return world.new_message(envelope, receiver.rank); });
}

void post(World& world, Caller caller, MessageId id) {
  Message& message = world.messages[id];
  message.posted = caller.clock;
  if (world.observer != nullptr) [[unlikely]] {
    world.message_histories[id].receive_call = caller.process.cursor.number();
    world.observer->on_post(id, message);
  }
  if (needs_answer(message.protocol)) [[unlikely]] {
    expect_answer(world, message);
    if (world.held[id].announced != never) {
      request_answer(world, caller, id);
    }
  }
}

/// A rank's copy to itself needs no transport. Outside the simulated phase a message takes no time
/// at all, and only keeps its place in the order of matching.
[[gnu::noinline]] void hand_over(World& world, Caller caller, MessageId id, Bytes size) {
  if (!caller.process.muted) {
    const NodeId node = caller.process.node;
    const PathCost& empty = world.paths.cost(node, node, 0_B);
    caller.clock += empty.send_overhead + world.paths.self_copy(size);
    world.messages[id].receive_overhead = Duration::zero();
  }
  complete_receive(world, world.messages[id], caller.clock);
  world.drop(id);
}

[[gnu::noinline]] Request start_held_send(World& world, Caller caller, MessageId id,
                                          const Outgoing& send) {
  Message& message = world.messages[id];
  world.held[id] = {send.size};
  if (needs_answer(message.protocol) && message.posted != never) {
    expect_answer(world, message);
  }
  Request request;
  if (!has(send.flags, Flag::buffered)) {
    request = {id, Request::Side::send};
    ++message.holders;
  }
  Process& process = caller.process;
  if (send.blocking_call && request.pending() && &caller.clock == &process.clock) {
    enter_wait(process);
    await(world, process.rank, std::exchange(request, {}));
  }
  launch(world, caller, id, send.blocking_call);
  return request;
}

[[gnu::noinline, gnu::flatten]] Request start_any_send(World& world, Caller caller,
                                                       const Outgoing& send) {
  Process& sender = caller.process;
  if (!world.share.is_all() && !is_self_copy(world, sender.rank, send)) [[unlikely]] {
    throw NeedsAllRanks{};
  }
  Process& receiver = world.processes[send.destination];
  const MessageId id = meet(world, receiver, {sender.rank, send.tag, send.communicator}, true);
  Message& message = world.messages[id];
  const Medium& medium = world.paths.medium(sender.node, receiver.node);
  const PathCost& cost = world.paths.cost(sender.node, receiver.node, send.size);
  const bool skips_transport = sender.muted || is_self_copy(world, sender.rank, send);
  const Protocol protocol = skips_transport ? Protocol::eager
                                            : protocol_for(*medium.transport, send.size,
                                                           has(send.flags, Flag::synchronous));
  message.sent = caller.clock;

  message.receive_overhead = cost.receive_overhead;
  message.protocol = protocol;
  --sender.sends_left;
  if (world.observer != nullptr) [[unlikely]] {
    MessageHistory& history = world.message_histories[id];
    history.size = send.size;
    history.send_call = sender.cursor.number();
  }
  if (!needs_answer(protocol)) {
    expect_no_answer(receiver, message);
  }

  if (protocol != Protocol::eager) {
    return start_held_send(world, caller, id, send);
  }
  if (skips_transport) [[unlikely]] {
    hand_over(world, caller, id, send.size);
    return {};
  }
  const Duration start =
      occupy_sender(caller, port_towards(sender, receiver.node), cost, send.blocking_call);
  transmit(world, Leg::data, id, sender, receiver, start, cost);
  return {};
}

}  // namespace

Request start_send(World& world, Caller caller, const Outgoing& send) {
  if (world.is_plain && (world.network ? try_eager_send<true>(world, caller, send)
                                       : try_eager_send<false>(world, caller, send))) [[likely]] {
    return {};
  }
  // The copy lets the common case keep `send` in registers.
  return start_any_send(world, caller, Outgoing{send});
}

Request start_receive(World& world, Caller caller, const Envelope& envelope, Bytes capacity) {
  Process& receiver = caller.process;
  const MessageId id = meet(world, receiver, envelope, false);
  Message& message = world.messages[id];
  if (world.posting_costs && !receiver.muted && message.envelope.source >= 0) {
    const NodeId from = world.node_of_rank[message.envelope.source];
    caller.clock += world.paths.cost(from, receiver.node, 0_B).post_overhead;
  }
  if (message.sent == never && !is_quiet(world, capacity)) {
    expect_answer(world, message);
  }
  post(world, caller, id);
  return {id, Request::Side::receive};
}

void receive(World& world, Process& process, const Envelope& envelope) {
  const MessageId id = meet(world, process, envelope, false);
  const Message& message = world.messages[id];
  if (message.arrival != never && world.observer == nullptr && !world.keeps_order(process)) {
    // What end_of_wait() comes to for one message, without the bookkeeping of a wait.
    process.waiting += std::max(message.sent - process.clock, Duration::zero());
    process.clock = std::max(process.clock, message.arrival) + message.receive_overhead;
    process.last_progress = process.clock;
    world.drop(id);
    return;
  }
  enter_wait(process);
  await(world, process.rank, {id, Request::Side::receive});
  post(world, {process, process.clock}, id);
}

void start_probe(World& world, Process& process, const Envelope& envelope) {
  const MessageId id = meet(world, process, envelope, false);
  Message& message = world.messages[id];
  message.probed = true;
  ++message.holders;
  process.probed = id;
  enter_wait(process);
  await(world, process.rank, {id, Request::Side::probe});
}

Request end_probe(World& world, Process& process, bool matched) {
  const MessageId id = process.probed;
  Message& message = world.messages[id];
  message.probed = false;
  if (matched) {
    post(world, {process, process.clock}, id);
    return {id, Request::Side::receive};
  }
  if (process.wildcards) {
    world.wildcard_mailboxes[process.rank].put_back(world.messages, id);
  } else {
    process.mailbox.put_back(world.messages, id);
  }
  return {};
}

}  // namespace gapsim
