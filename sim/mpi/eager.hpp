// The short way for the commonest message: eager, in a replay that nobody watches. It keeps no
// state of a protocol, and is matched only once its times are known.

#pragma once

#include "sim/mpi/point_to_point.hpp"

namespace gapsim {

/// Matches a message at its receiver. Its arrival may still be `never`.
inline MessageId deposit(World& world, const Parcel& parcel) {
  const auto fill = [&](MessageId id) {
    Message& message = world.messages[id];
    message.sent = parcel.sent;
    message.receive_overhead = parcel.receive_overhead;
    expect_no_answer(world.processes[parcel.destination], message);
    if (parcel.arrival != never) {
      complete_receive(world, message, parcel.arrival);
      world.drop(id);
    }
    return id;
  };
  return world.processes[parcel.destination].mailbox.meet(
      world.messages, parcel.envelope, true, fill,
      [&] { return fill(world.new_message(parcel.envelope, parcel.destination)); });
}

/// For a World that is_plain. False, with nothing done, if the message is not of that kind.
template <bool on_shared_network>
bool try_eager_send(World& world, Caller caller, const Outgoing& send) {
  Process& sender = caller.process;
  const NodeId to = world.node_of_rank[send.destination];
  const PathCost& cost = world.paths.cost(sender.node, to, send.size);
  if (!cost.is_inline || has(send.flags, Flag::synchronous) ||
      is_self_copy(world, sender.rank, send)) [[unlikely]] {
    return false;
  }
  Port& port = port_towards(sender, to);
  --sender.sends_left;
  Parcel parcel{{sender.rank, send.tag, send.communicator},
                send.destination,
                caller.clock,
                never,
                cost.receive_overhead};
  const Duration start = occupy_sender(caller, port, cost, send.blocking_call);
  const Duration departure = depart(world, port, start, cost);
  if (on_shared_network && world.shares_links(sender.node, to)) {
    submit(world, Leg::data, deposit(world, parcel), sender, send.destination, start, cost);
    return true;
  }
  parcel.arrival = departure + cost.flight();
  if (world.share.holds(send.destination)) {
    deposit(world, parcel);
  } else {
    // Filled in place: a copy would stall on reading back what was just stored.
    Parcel& posted = world.outbox.emplace_back();
    posted.envelope = {sender.rank, send.tag, send.communicator};
    posted.destination = parcel.destination;
    posted.sent = parcel.sent;
    posted.arrival = parcel.arrival;
    posted.receive_overhead = parcel.receive_overhead;
  }
  return true;
}

}  // namespace gapsim
