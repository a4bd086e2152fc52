#include "sim/mpi/protocols.hpp"

namespace gapsim {
namespace {

struct Ends {
  Process& sender;
  Process& receiver;
};

Ends ends_of(World& world, const Message& message) {
  return {world.processes[message.envelope.source], world.processes[message.destination]};
}

PathCost cost_of(World& world, const Process& from, const Process& to, Bytes size) {
  return world.paths.cost(from.node, to.node, size);
}

/// When the sender's part ends, counted from the last byte leaving. Where the overhead overlaps
/// the delivery, it ends no later than that.
Duration hand_off(const PathCost& cost) { return std::min(cost.send_overhead, cost.flight()); }

/// A rank that waits for this very message, with no other handshake open, can be reached by nothing
/// else in the meantime. Its step need not wait for its turn.
bool is_only_concern(const World& world, const Process& process, Step step) {
  const Message& message = world.messages[step.subject];
  const WaiterId waiter =
      step.kind == Step::Kind::answer ? message.receive_waiter : world.held[step.subject].waiter;
  const bool uses_other_interface = message.protocol == Protocol::get &&
                                    world.processes[message.envelope.source].node != process.node;
  return waiter == process.rank && process.open_handshakes == 1 && process.in_wait &&
         !world.ordering.always && !uses_other_interface;
}

[[gnu::noinline]] void raise(World& world, Duration time, Step step) {
  const auto [process, rule] = owner_of(world, step);
  const bool in_calls = rule == ProgressRule::in_calls;
  if (step.kind == Step::Kind::acknowledge ? in_calls : !is_only_concern(world, process, step)) {
    const Message& message = world.messages[step.subject];
    world.agenda.schedule(
        time, step,
        step.kind == Step::Kind::stream ? message.destination : message.envelope.source);
  } else if (in_calls) {
    process.clock = std::max(process.clock, time);
    take_protocol_step(world, step, {process, process.clock});
  } else {
    take_protocol_step(world, step, {process, time});
  }
}

[[gnu::noinline]] void on_held_data(World& world, MessageId id, Duration departure) {
  const Message& message = world.messages[id];
  if (message.protocol == Protocol::acknowledged) {
    raise(world, message.arrival, {Step::Kind::acknowledge, id});
    return;
  }
  const auto [sender, receiver] = ends_of(world, message);
  if (message.protocol == Protocol::get) {
    const PathCost empty = cost_of(world, receiver, sender, 0_B);
    complete_send(world, id, message.arrival + empty.flight() + empty.receive_overhead);
  } else if (world.held[id].done == never) {
    complete_send(world, id,
                  departure + hand_off(cost_of(world, sender, receiver, world.held[id].size)));
  }
  world.drop(id);
}

void on_data(World& world, MessageId id, Duration departure, Duration arrival) {
  Message& message = world.messages[id];
  complete_receive(world, message, arrival);
  if (message.protocol == Protocol::eager) [[likely]] {
    world.drop(id);
  } else {
    on_held_data(world, id, departure);
  }
}

[[gnu::noinline]] void on_control(World& world, Leg leg, MessageId id, Duration arrival) {
  Message& message = world.messages[id];
  if (leg == Leg::reply) {
    raise(world, arrival, {Step::Kind::stream, id});
  } else if (leg == Leg::done) {
    const auto [sender, receiver] = ends_of(world, message);
    complete_send(world, id, arrival + cost_of(world, receiver, sender, 0_B).receive_overhead);
    world.drop(id);
  } else {
    world.held[id].announced = arrival;
    if (message.probed) {
      notify(world, message.receive_waiter);
    } else if (message.posted != never) {
      raise(world, std::max(arrival, message.posted), {Step::Kind::answer, id});
    }
  }
}

void on_leg(World& world, Leg leg, MessageId id, Duration departure, Duration arrival) {
  if (leg == Leg::data) [[likely]] {
    on_data(world, id, departure, arrival);
  } else {
    on_control(world, leg, id, arrival);
  }
}

/// Control messages take the CPU for o, but do not hold it while the interface is busy.
void send_control(World& world, Leg leg, MessageId id, Caller caller, const Process& to) {
  const PathCost empty = cost_of(world, caller.process, to, 0_B);
  const Duration ready = caller.clock;
  caller.clock += empty.send_overhead;
  transmit(world, leg, id, caller.process, to, ready, empty);
}

void acknowledge(World& world, MessageId id, Caller caller) {
  Message& message = world.messages[id];
  const auto [sender, receiver] = ends_of(world, message);
  complete_send(world, id, caller.clock + cost_of(world, receiver, sender, 0_B).flight());
  world.drop(id);
}

void copy_from_sender(World& world, MessageId id, Caller caller) {
  const auto [sender, receiver] = ends_of(world, world.messages[id]);
  const PathCost data = cost_of(world, sender, receiver, world.held[id].size);
  const Duration ready = caller.clock;
  caller.clock += hand_off(data);
  if (sender.node == receiver.node) {
    caller.clock += data.wire;
    transmit(world, Leg::data, id, receiver, sender, ready, data);
  } else {
    transmit(world, Leg::data, id, sender, receiver, ready, data);
  }
}

void answer(World& world, MessageId id, Caller caller) {
  Message& message = world.messages[id];
  const auto [sender, receiver] = ends_of(world, message);
  expect_no_answer(receiver, message);
  if (message.protocol == Protocol::synchronous) {
    complete_receive(world, message, caller.clock);
    send_control(world, Leg::done, id, caller, sender);
    return;
  }
  caller.clock += cost_of(world, sender, receiver, 0_B).receive_overhead;
  if (message.protocol == Protocol::put) {
    send_control(world, Leg::reply, id, caller, sender);
  } else {
    copy_from_sender(world, id, caller);
  }
}

void stream(World& world, MessageId id, Caller caller) {
  Message& message = world.messages[id];
  const auto [sender, receiver] = ends_of(world, message);
  --sender.open_handshakes;
  const Duration ready = caller.clock + cost_of(world, receiver, sender, 0_B).receive_overhead;
  const PathCost data = cost_of(world, sender, receiver, world.held[id].size);
  caller.clock = ready + data.send_overhead;
  if (world.held[id].size <=
      world.paths.medium(sender.node, receiver.node).transport->send_buffer) {
    complete_send(world, id, caller.clock);
  }
  transmit(world, Leg::data, id, sender, receiver, ready, data);
}

/// Whether the receiver's last wait has read the request. On a stream, one that was on its way and
/// less than a gap behind the data which ended that wait was read with it.
bool was_seen(World& world, MessageId id) {
  const auto [sender, receiver] = ends_of(world, world.messages[id]);
  const Duration late_by = world.held[id].announced - receiver.last_progress;
  const PathCost empty = cost_of(world, sender, receiver, 0_B);
  return late_by <= Duration::zero() ||
         (world.paths.medium(sender.node, receiver.node).transport->tcp != Tcp::none &&
          late_by < std::min(empty.gap, empty.flight()));
}

void on_delivery(World& world, const Delivery& delivery) {
  const auto leg = static_cast<Leg>(delivery.label >> 32U);
  const auto id = static_cast<MessageId>(delivery.label);
  if (world.observer != nullptr && leg == Leg::data) {
    MessageHistory& history = world.message_histories[id];
    history.contention = delivery.departure - history.alone_departure;
  }
  on_leg(world, leg, id, delivery.departure, delivery.arrival);
}

}  // namespace

void transmit(World& world, Leg leg, MessageId id, Process& from, const Process& to, Duration ready,
              const PathCost& cost) {
  const Duration departure = depart(world, port_towards(from, to.node), ready, cost);
  if (world.observer != nullptr) [[unlikely]] {
    MessageHistory& history = world.message_histories[id];
    if (leg == Leg::data) {
      history.data_ready = ready;
      history.alone_departure = departure;
    }
    world.observer->on_leg(
        {id, &world.messages[id], leg, from.rank, to.rank, history.size, &cost, ready, departure});
  }
  if (!world.shares_links(from.node, to.node)) {
    on_leg(world, leg, id, departure, departure + cost.flight());
    return;
  }
  submit(world, leg, id, from, to.rank, ready, cost);
}

[[gnu::flatten]] void on_deliveries(World& world, std::span<const Delivery> deliveries) {
  for (const Delivery& delivery : deliveries) {
    __builtin_prefetch(&world.messages[static_cast<MessageId>(delivery.label)]);
  }
  for (const Delivery& delivery : deliveries) {
    const Rank receiver = world.messages[static_cast<MessageId>(delivery.label)].destination;
    __builtin_prefetch(&world.processes[receiver]);
  }
  for (const Delivery& delivery : deliveries) {
    on_delivery(world, delivery);
  }
}

void launch(World& world, Caller caller, MessageId id, bool blocking_call) {
  const Message& message = world.messages[id];
  const auto [sender, receiver] = ends_of(world, message);
  if (message.protocol == Protocol::put || message.protocol == Protocol::get) {
    sender.open_handshakes += message.protocol == Protocol::put ? 1 : 0;
    send_control(world, Leg::request, id, caller, receiver);
    return;
  }
  const PathCost cost = cost_of(world, sender, receiver, world.held[id].size);
  const Duration start =
      occupy_sender(caller, port_towards(sender, receiver.node), cost, blocking_call);
  transmit(world, needs_answer(message.protocol) ? Leg::request : Leg::data, id, sender, receiver,
           start, cost);
}

void expect_answer(World& world, Message& message) {
  if (!std::exchange(message.expects_answer, true)) {
    ++world.processes[message.destination].open_handshakes;
  }
}

[[gnu::noinline]] void request_answer(World& world, Caller caller, MessageId id) {
  const Message& message = world.messages[id];
  const Step step{Step::Kind::answer, id};
  // A request that the rank saw in an earlier wait is answered by the call that posts the receive,
  // and so ahead of whatever the rank sends next.
  if (was_seen(world, id) && owner_of(world, step).second == ProgressRule::in_calls) {
    caller.clock = std::max(caller.clock, world.held[id].announced);
    answer(world, id, caller);
  } else {
    raise(world, std::max(world.held[id].announced, message.posted), step);
  }
}

void fetch(World& world, Caller origin, MessageId id) {
  Process& target = ends_of(world, world.messages[id]).sender;
  ++target.open_handshakes;
  send_control(world, Leg::reply, id, origin, target);
}

void take_protocol_step(World& world, Step step, Caller caller) {
  if (step.kind == Step::Kind::acknowledge) {
    acknowledge(world, step.subject, caller);
  } else if (step.kind == Step::Kind::answer) {
    answer(world, step.subject, caller);
  } else {
    stream(world, step.subject, caller);
  }
}

std::pair<Process&, ProgressRule> owner_of(World& world, Step step) {
  const Message& message = world.messages[step.subject];
  const auto [sender, receiver] = ends_of(world, message);
  // Within a node a window is shared memory, which the origin reaches without the target's help.
  const bool direct = message.envelope.tag == one_sided_tag && sender.node == receiver.node;
  return {step.kind == Step::Kind::stream ? sender : receiver,
          direct ? ProgressRule::background
                 : world.paths.medium(sender.node, receiver.node).transport->progress};
}

}  // namespace gapsim
