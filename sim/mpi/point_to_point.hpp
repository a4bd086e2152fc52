#pragma once

#include "sim/mpi/protocols.hpp"

namespace gapsim {

struct Outgoing {
  Rank destination = no_rank;
  std::int32_t tag = 0;
  std::uint32_t communicator = 0;
  Bytes size{};
  Flag flags = Flag::none;
  bool blocking_call = false;
};

inline bool is_self_copy(const World& world, Rank sender, const Outgoing& send) {
  return sender == send.destination && world.platform.self_copy_rate.picoseconds > 0 &&
         !has(send.flags, Flag::synchronous);
}

/// A blocking call by the rank itself leaves it waiting if need be, and returns nothing pending.
Request start_send(World& world, Caller caller, const Outgoing& send);

Request start_receive(World& world, Caller caller, const Envelope& envelope, Bytes capacity);

/// Ends the receive at once if it can, and otherwise leaves the rank waiting.
void receive(World& world, Process& process, const Envelope& envelope);

/// Leaves the rank waiting for a message's envelope. end_probe() must follow the wait.
void start_probe(World& world, Process& process, const Envelope& envelope);
/// A matched probe keeps the message and returns its receive; any other puts it back.
Request end_probe(World& world, Process& process, bool matched);

/// Whether no handshake can match a receive of this size.
inline bool is_quiet(const World& world, Bytes capacity) {
  return static_cast<std::int64_t>(count(capacity)) <= world.ordering.quiet_size;
}

/// Whether a receive may be posted now, or the rank must first let the replay catch up.
inline bool may_post(World& world, Process& process, Bytes capacity) {
  return !world.ordering.before_receives || is_quiet(world, capacity) ||
         world.caught_up(process, process.last_progress);
}

}  // namespace gapsim
