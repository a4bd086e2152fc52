#include "sim/mpi/calls.hpp"

#include "sim/mpi/eager.hpp"
#include "sim/mpi/file_access.hpp"
#include "sim/mpi/one_sided.hpp"
#include "sim/mpi/tasks.hpp"

namespace gapsim {
namespace {

Envelope envelope_of(const Call& call, Rank source, std::int32_t tag) {
  return {source, tag, static_cast<std::uint32_t>(call.communicator)};
}

Outgoing outgoing(const Call& call) {
  return {call.peer,  call.tag,   static_cast<std::uint32_t>(call.communicator),
          call.bytes, call.flags, call.request == blocking};
}

bool moves_nothing(const Call& call) {
  return call.peer == no_rank || has(call.flags, Flag::cancelled);
}

Request take_request(Process& process, std::int64_t slot) {
  return slot < std::ssize(process.slots) ? std::exchange(process.slots[slot], {}) : Request{};
}

void wait_for(World& world, Process& process, Request request) {
  if (process.muted) [[unlikely]] {
    abandon(world, request);
  } else {
    await(world, process.rank, request);
  }
}

Request start_receive_call(World& world, Process& process, const Call& call) {
  const Envelope envelope = envelope_of(call, call.peer, call.tag);
  if (call.request != blocking) {
    return start_receive(world, {process, process.clock}, envelope, call.bytes);
  }
  if (process.muted) [[unlikely]] {
    abandon(world, start_receive(world, {process, process.clock}, envelope, call.bytes));
  } else {
    receive(world, process, envelope);
  }
  return {};
}

[[gnu::noinline, gnu::flatten]] void start_sendrecv(World& world, Process& process,
                                                    const Call& call) {
  const Caller caller{process, process.clock};
  Request incoming;
  if (const auto source = static_cast<Rank>(call.values[0]); source != no_rank) {
    incoming = start_receive(world, caller,
                             envelope_of(call, source, static_cast<std::int32_t>(call.values[1])),
                             static_cast<Bytes>(call.values[2]));
  }
  if (call.peer != no_rank) {
    start_send(world, caller, outgoing(call));
  }
  enter_wait(process);
  wait_for(world, process, incoming);
}

Request start_probe_call(World& world, Process& process, const Call& call) {
  if (moves_nothing(call)) {
    return {};
  }
  if (process.muted) {
    return call.request == blocking ? Request{} : start_receive_call(world, process, call);
  }
  start_probe(world, process, envelope_of(call, call.peer, call.tag));
  process.stage = Stage::end_probe;
  return {};
}

void start_wait(World& world, Process& process, const Call& call) {
  enter_wait(process);
  for (const std::int64_t slot : call.values) {
    wait_for(world, process, take_request(process, slot));
  }
}

/// Everything but the calls that most traces are made of.
[[gnu::noinline]] Request start_rare_call(World& world, Process& process, const Call& call) {
  if (is_collective(call.operation)) {
    return start_collective(world, process, call);
  }
  if (is_one_sided(call.operation)) {
    return start_one_sided(world, process, call);
  }
  if (is_file_access(call.operation)) {
    return start_file_access(world, process, call);
  }
  if (call.operation == Operation::probe) {
    return start_probe_call(world, process, call);
  }
  if (call.operation == Operation::release) {
    for (const std::int64_t slot : call.values) {
      abandon(world, take_request(process, slot));
    }
  } else if (call.operation == Operation::phase && world.only_phase) {
    process.muted = call.tag != *world.only_phase;
    world.met_phase = world.met_phase || !process.muted;
  } else if (call.operation == Operation::poll) {
    enter_wait(process);
  } else if (call.operation == Operation::unmodelled && !process.muted) {
    world.unmodelled[call.function].add(call);
  } else if (call.operation == Operation::delay) {
    take_recorded_time(world, process, call);
  }
  return {};
}

}  // namespace

Request start_call(World& world, Process& process, const Call& call) {
  switch (call.operation) {
    case Operation::send:
      return moves_nothing(call) ? Request{}
                                 : start_send(world, {process, process.clock}, outgoing(call));
    case Operation::receive:
      return moves_nothing(call) ? Request{} : start_receive_call(world, process, call);
    case Operation::sendrecv:
      start_sendrecv(world, process, call);
      return {};
    case Operation::wait:
      start_wait(world, process, call);
      return {};
    default:
      return start_rare_call(world, process, call);
  }
}

void keep_request(World& world, Process& process, RequestSlot slot, Request request) {
  if (slot >= process.slots.size()) [[unlikely]] {
    if (!request.pending()) {
      return;
    }
    process.slots.resize(slot + 1);
  }
  abandon(world, std::exchange(process.slots[slot], request));
}

template <bool on_shared_network>
bool start_quiet_call(World& world, Process& process, const Call& call) {
  Request request;
  if (call.operation == Operation::send) {
    if (moves_nothing(call) || process.sends_left <= 0 ||
        !try_eager_send<on_shared_network>(world, {process, process.clock}, outgoing(call))) {
      return false;
    }
  } else if (call.operation == Operation::receive && !moves_nothing(call)) {
    if (call.request == blocking) {
      receive(world, process, envelope_of(call, call.peer, call.tag));
      return true;
    }
    if (!is_quiet(world, call.bytes)) {
      return false;
    }
    request = start_receive_call(world, process, call);
  } else if (call.operation == Operation::wait) {
    start_wait(world, process, call);
  } else {
    return false;
  }
  if (call.request != blocking) {
    keep_request(world, process, call.request, request);
  }
  return true;
}

template bool start_quiet_call<false>(World&, Process&, const Call&);
template bool start_quiet_call<true>(World&, Process&, const Call&);

}  // namespace gapsim
