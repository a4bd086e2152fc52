// A put is a message that no receive matches, complete once its target has seen it. A get is the
// second half of a rendezvous. Locks cost a round trip, and never queue behind each other.

#include "sim/mpi/one_sided.hpp"

#include "sim/mpi/tasks.hpp"

namespace gapsim {
namespace {

MessageId new_transfer(World& world, const Process& origin, Rank from, Rank to, Bytes size) {
  const MessageId id = world.new_message(
      {from, one_sided_tag, static_cast<std::uint32_t>(origin.call->communicator)}, to);
  Message& message = world.messages[id];
  message.sent = origin.clock;
  message.posted = origin.clock;
  world.held[id] = {size};
  if (world.observer != nullptr) {
    world.message_histories[id] = {size, origin.cursor.number(), origin.cursor.number()};
  }
  return id;
}

Request put(World& world, Process& origin, Rank target, Bytes size) {
  const MessageId id = new_transfer(world, origin, origin.rank, target, size);
  world.messages[id].protocol = Protocol::acknowledged;
  launch(world, {origin, origin.clock}, id, false);
  return {id, Request::Side::send};
}

Request get(World& world, Process& origin, Rank target, Bytes size) {
  const MessageId id = new_transfer(world, origin, target, origin.rank, size);
  Message& message = world.messages[id];
  message.protocol = Protocol::put;
  message.receive_overhead =
      world.paths.cost(world.processes[target].node, origin.node, size).receive_overhead;
  fetch(world, {origin, origin.clock}, id);
  return {id, Request::Side::receive};
}

Request transfer(World& world, Process& origin, const Call& call) {
  std::vector<Request>& open = world.window_transfers[{origin.rank, call.communicator, call.peer}];
  if (call.operation == Operation::get && !call.values.empty()) {
    open.push_back(put(world, origin, call.peer, static_cast<Bytes>(call.values[0])));
  }
  const Request request = call.operation == Operation::put
                              ? put(world, origin, call.peer, call.bytes)
                              : get(world, origin, call.peer, call.bytes);
  if (call.request != blocking) {
    return request;
  }
  open.push_back(request);
  return {};
}

/// Waits for the transfers to `target`, or to every target for any_rank.
void flush(World& world, Process& origin, CommunicatorId window, Rank target, bool at_target) {
  enter_wait(origin);
  auto& transfers = world.window_transfers;
  auto entry = transfers.lower_bound({origin.rank, window, target});
  const auto end =
      transfers.upper_bound({origin.rank, window, target == any_rank ? max_ranks : target});
  while (entry != end) {
    std::vector<Request>& open = entry->second;
    // Only a put's last step is left for a later flush, and the last put stands for those before.
    Request last_put;
    for (const Request request : open) {
      if (at_target || request.side() == Request::Side::receive) {
        await(world, origin.rank, request);
      } else {
        abandon(world, std::exchange(last_put, request));
      }
    }
    open.assign(1, last_put);
    entry = last_put.pending() ? std::next(entry) : transfers.erase(entry);
  }
}

/// Exchanges an empty message with each rank of the call's group.
Request signal(World& world, Process& process, Operation pairing, Action::Kind direction) {
  const PoolId id = new_task(world, process, internal_tag(pairing));
  std::vector<Action>& actions = world.tasks[id].actions;
  for (const std::int64_t other : process.call->values) {
    actions.push_back({direction, static_cast<Rank>(other)});
  }
  actions.push_back({Action::Kind::wait});
  return start_task(world, process, id, process.call->request == blocking);
}

}  // namespace

Request start_one_sided(World& world, Process& process, const Call& call) {
  const bool reaches_out = call.peer >= 0 && !process.muted;
  switch (call.operation) {
    case Operation::put:
    case Operation::get:
      return reaches_out ? transfer(world, process, call) : Request{};
    case Operation::lock:
      if (reaches_out && call.peer != process.rank) {
        enter_wait(process);
        await(world, process.rank, put(world, process, call.peer, 0_B));
      }
      break;
    case Operation::flush:
    case Operation::flush_local:
      flush(world, process, call.communicator, call.peer, call.operation == Operation::flush);
      break;
    case Operation::fence:
      flush(world, process, call.communicator, any_rank, true);
      return start_collective(world, process,
                              {.function = call.function,
                               .operation = Operation::barrier,
                               .request = call.request,
                               .communicator = call.communicator});
    case Operation::expose:
      return signal(world, process, Operation::expose, Action::Kind::isend);
    case Operation::access:
      return signal(world, process, Operation::expose, Action::Kind::irecv);
    case Operation::end_access:
      flush(world, process, call.communicator, any_rank, true);
      return signal(world, process, Operation::end_access, Action::Kind::isend);
    default:
      return signal(world, process, Operation::end_access, Action::Kind::irecv);
  }
  return {};
}

}  // namespace gapsim
