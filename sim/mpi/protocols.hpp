#pragma once

#include "sim/mpi/waiting.hpp"

namespace gapsim {

/// Who starts a transfer, and whose time it takes: the rank's, or a background task's.
struct Caller {
  Process& process;
  Duration& clock;
};

constexpr Protocol protocol_for(const Transport& transport, Bytes size, bool synchronous) {
  if (size > transport.eager_limit) {
    return transport.rendezvous == Rendezvous::put ? Protocol::put : Protocol::get;
  }
  if (synchronous) {
    return Protocol::synchronous;
  }
  return transport.is_inline(size) ? Protocol::eager : Protocol::acknowledged;
}

/// LogGP's send: it starts once the CPU and the interface are both free, and holds the CPU for o.
/// Returns its start.
inline Duration occupy_sender(Caller caller, Port& port, const PathCost& cost, bool blocking_call) {
  const Duration start = std::max(caller.clock, port.eager_backlog - cost.head_start);
  port.eager_backlog = std::max(port.eager_backlog, start) + cost.gap;
  caller.clock = start + (blocking_call ? cost.send_overhead : cost.isend_overhead);
  return start;
}

inline Port& port_towards(Process& from, NodeId to) {
  return from.ports[static_cast<std::size_t>(from.node == to)];
}

/// When the last byte of what is `ready` leaves the interface, if no link is shared.
inline Duration depart(const World& world, Port& port, Duration ready, const PathCost& cost) {
  const Duration departure = port.interface.take(ready, cost.wire, cost.gap, cost.burst);
  if (departure > horizon) [[unlikely]] {
    throw_beyond_horizon(world.platform);
  }
  return departure;
}

/// Hands a leg to the shared network, which says later when it arrives.
inline void submit(World& world, Leg leg, MessageId id, const Process& from, Rank peer,
                   Duration ready, const PathCost& cost) {
  world.network->submit([&](Transfer& transfer) {
    transfer.label = static_cast<std::uint64_t>(leg) << 32U | id;
    transfer.rank = from.rank;
    transfer.peer = peer;
    transfer.from = from.node;
    transfer.to = world.node_of_rank[peer];
    transfer.ready = ready;
    transfer.wire = cost.wire;
    transfer.gap = cost.gap;
    transfer.flight = cost.flight();
    transfer.load = cost.load;
    transfer.holds_sender = leg == Leg::data && world.messages[id].protocol == Protocol::put;
  });
}

/// Puts one leg of a message on `from`'s interface.
void transmit(World& world, Leg leg, MessageId id, Process& from, const Process& to, Duration ready,
              const PathCost& cost);

/// Sends the first leg of a message whose protocol is set.
void launch(World& world, Caller caller, MessageId id, bool blocking_call);

/// A receive has been posted for a message that needs an answer, or the other way round.
void expect_answer(World& world, Message& message);
/// The message has had its answer, or turns out to need none.
inline void expect_no_answer(Process& receiver, Message& message) {
  if (message.expects_answer) [[unlikely]] {
    message.expects_answer = false;
    --receiver.open_handshakes;
  }
}
/// The receive is posted and the request's arrival is known.
void request_answer(World& world, Caller caller, MessageId id);

/// A one-sided get: the origin asks for the data as a receiver's reply would.
void fetch(World& world, Caller origin, MessageId id);

void on_deliveries(World& world, std::span<const Delivery> deliveries);

/// Carries out a protocol step that begins at `clock`, and adds its cost.
void take_protocol_step(World& world, Step step, Caller caller);

/// The rank that a protocol step needs, and whether it needs that rank to be inside MPI.
std::pair<Process&, ProgressRule> owner_of(World& world, Step step);

}  // namespace gapsim
