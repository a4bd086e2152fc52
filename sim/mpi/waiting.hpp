#pragma once

#include <utility>

#include "sim/mpi/world.hpp"

namespace gapsim {

/// The rank's call goes on once everything that it awaits is complete.
inline void enter_wait(Process& process) {
  if (!process.in_wait) {
    process.in_wait = true;
    process.wait_start = process.clock;
  }
}

/// Adds a request to what `id` waits for next, and hands over the hold on its message.
inline void await(World& world, WaiterId id, Request request) {
  if (!request.pending()) {
    return;
  }
  Waiter& waiter = world.waiter(id);
  waiter.requests.push_back(request);
  if (world.completion(request) == never) {
    (request.side() == Request::Side::send ? world.held[request.message()].waiter
                                           : world.messages[request.message()].receive_waiter) = id;
    ++waiter.unknown;
  }
}

/// Gives up a request; its message goes on without anyone waiting.
inline void abandon(World& world, Request request) {
  if (request.pending()) {
    world.drop(request.message());
  }
}

/// Schedules a non-blocking collective's next round, now that its requests' times are known.
void schedule_task(World& world, PoolId task);

/// Tells whoever waits in `waiting` that the time of that side is now known.
inline void notify(World& world, WaiterId& waiting) {
  if (waiting == nobody) {
    return;
  }
  const WaiterId id = std::exchange(waiting, nobody);
  if (--world.waiter(id).unknown != 0) {
    return;
  }
  if (id < first_task_waiter) {
    world.make_ready(world.processes[id]);
  } else {
    schedule_task(world, static_cast<PoolId>(id - first_task_waiter));
  }
}

inline void complete_receive(World& world, Message& message, Duration arrival) {
  message.arrival = arrival;
  notify(world, message.receive_waiter);
}

inline void complete_send(World& world, MessageId id, Duration time) {
  HeldSend& send = world.held[id];
  send.done = time;
  notify(world, send.waiter);
}

/// When a wait that begins at `start` ends, and when the last of its partners became ready.
struct WaitEnd {
  Duration time;
  Duration partners_ready;
};

/// Every time must be known. Receives pay their overhead one after another, as they arrive.
WaitEnd end_of_wait(World& world, Waiter& waiter, Duration start);

/// Reports and frees the requests of a wait that end_of_wait() has put in order.
void clear_wait(World& world, Waiter& waiter, Duration start);

void report_message(World& world, MessageId id, Duration received);

}  // namespace gapsim
