#include "sim/mpi/waiting.hpp"

#include <algorithm>

namespace gapsim {
namespace {

Duration after(const World& world, Duration clock, Request request) {
  const bool receives = request.side() == Request::Side::receive;
  return std::max(clock, world.completion(request)) +
         (receives ? world.messages[request.message()].receive_overhead : Duration::zero());
}

/// Most waits are for a few requests, which std::sort would spend more time preparing for.
void sort_by_completion(const World& world, std::vector<Request>& requests) {
  const auto completion = [&](Request request) { return world.completion(request); };
  if (requests.size() > 16) [[unlikely]] {
    std::ranges::sort(requests, {}, completion);
    return;
  }
  for (std::size_t next = 1; next < requests.size(); ++next) {
    const Request moved = requests[next];
    std::size_t at = next;
    for (; at > 0 && completion(requests[at - 1]) > completion(moved); --at) {
      requests[at] = requests[at - 1];
    }
    requests[at] = moved;
  }
}

}  // namespace

[[gnu::noinline]] void schedule_task(World& world, PoolId task) {
  Task& round = world.tasks[task];
  world.agenda.schedule(end_of_wait(world, round.waiter, round.clock).time,
                        {Step::Kind::advance, task}, round.rank);
}

WaitEnd end_of_wait(World& world, Waiter& waiter, Duration start) {
  sort_by_completion(world, waiter.requests);
  WaitEnd end{start, Duration::zero()};
  for (const Request request : waiter.requests) {
    const Message& message = world.messages[request.message()];
    end.time = after(world, end.time, request);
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
      world.observer->on_completion({request.message(), &world.messages[request.message()],
                                     request.side(), start, world.completion(request)});
      start = after(world, start, request);
      if (request.side() == Request::Side::receive) {
        report_message(world, request.message(), start);
      }
    }
    world.drop(request.message());
  }
  waiter.requests.clear();
}

[[gnu::noinline]] void report_message(World& world, MessageId id, Duration received) {
  const Message& message = world.messages[id];
  const MessageHistory history = std::exchange(world.message_histories[id], {});
  world.observer->on_message(
      {.envelope = message.envelope,
       .destination = message.destination,
       .size = history.size,
       .protocol = message.protocol,
       .send_call = history.send_call,
       .receive_call = history.receive_call,
       .wait_call = world.processes[message.destination].cursor.number(),
       .sent = message.sent,
       .posted = message.posted,
       .data_ready = message.protocol >= Protocol::put ? history.data_ready : message.sent,
       .arrival = message.arrival,
       .received = received,
       .contention = history.contention});
}

}  // namespace gapsim
