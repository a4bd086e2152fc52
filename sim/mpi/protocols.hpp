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
  return size > transport.inline_limit ? Protocol::acknowledged : Protocol::eager;
}

/// LogGP's send: it starts once the CPU and the interface are both free, and holds the CPU for o.
/// Returns its start.
inline Duration occupy_sender(Caller caller, Port& port, const Medium& medium, const PathCost& cost,
                              bool blocking_call) {
  const Duration start = std::max(caller.clock, port.eager_backlog - medium.burst - medium.buffer);
  port.eager_backlog = std::max(port.eager_backlog, start) + cost.gap;
  caller.clock = start + (blocking_call ? cost.send_overhead : cost.isend_overhead);
  return start;
}

inline Port& port_towards(Process& from, const Process& to) {
  return from.ports[static_cast<std::size_t>(from.node == to.node)];
}

/// Puts one leg of a message on `from`'s interface.
void transmit(World& world, Leg leg, MessageId id, Process& from, const Process& to, Duration ready,
              const PathCost& cost);

/// Sends the first leg of a message whose protocol is set.
void launch(World& world, Caller caller, MessageId id, bool blocking_call);

/// A receive has been posted for a message that needs an answer, or the other way round.
void expect_answer(World& world, Message& message);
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
