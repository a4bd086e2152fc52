#include "sim/mpi/waiting.hpp"

#include <algorithm>

namespace gapsim {
namespace {

Duration after(Duration clock, const Message& message, Request::Side side) {
  return std::max(clock, completion_of(message, side)) +
         (side == Request::Side::receive ? message.receive_overhead : Duration::zero());
}

}  // namespace

void schedule_task(World& world, PoolId task) {
  Task& round = world.tasks[task];
  world.agenda.schedule(end_of_wait(world, round.waiter, round.clock).time,
                        {Step::Kind::advance, task}, round.rank);
}

WaitEnd end_of_wait(World& world, Waiter& waiter, Duration start) {
  const auto completion = [&](Request request) {
    return completion_of(world.messages[request.message()], request.side());
  };
  // Usually everything has arrived before the wait, and the order cannot matter.
  if (waiter.requests.size() > 1 &&
      std::ranges::any_of(waiter.requests, [&](Request one) { return completion(one) > start; })) {
    std::ranges::sort(waiter.requests, {}, completion);
  }
  WaitEnd end{start, Duration::zero()};
  for (const Request request : waiter.requests) {
    const Message& message = world.messages[request.message()];
    end.time = after(end.time, message, request.side());
    if (request.side() != Request::Side::send) {
      end.partners_ready = std::max(end.partners_ready, message.sent);
    } else if (needs_answer(message.protocol)) {
      end.partners_ready = std::max(end.partners_ready, message.posted);
    }
  }
  return end;
}

void clear_wait(World& world, Waiter& waiter, Duration start) {
  for (const Request request : waiter.requests) {
    if (world.observer != nullptr) {
      start = after(start, world.messages[request.message()], request.side());
      if (request.side() == Request::Side::receive) {
        report_message(world, request.message(), start);
      }
    }
    world.drop(request.message());
  }
  waiter.requests.clear();
}

void report_message(World& world, MessageId id, Duration received) {
  const Message& message = world.messages[id];
  const MessageHistory history = std::exchange(world.history(id), {});
  world.observer->on_message({.envelope = message.envelope,
                              .destination = message.destination,
                              .size = message.size,
                              .protocol = message.protocol,
                              .send_call = history.send_call,
                              .receive_call = history.receive_call,
                              .wait_call = world.processes[message.destination].cursor.number(),
                              .sent = message.sent,
                              .posted = message.posted,
                              .arrival = message.arrival,
                              .received = received,
                              .contention = history.contention});
}

}  // namespace gapsim
