#include "sim/mpi/tasks.hpp"

#include "sim/mpi/collectives/recorded_call.hpp"
#include "sim/mpi/collectives/selection.hpp"

namespace gapsim {
namespace {

[[gnu::noinline]] void unfold_window(Task& task) {
  task.actions.clear();
  task.next_action = 0;
  Schedule schedule{task.actions, task.next_round};
  task.unfold(task.collective, schedule);
  task.next_round = schedule.next_round();
  task.unfold = schedule.finished() ? nullptr : task.unfold;
  for (Action& action : task.actions) {
    if (action.kind != Action::Kind::wait && action.kind != Action::Kind::combine) {
      action.peer = task.membership.rank_at(action.peer);
    }
  }
}

/// Null after the last.
const Action* peek_action(Task& task) {
  while (task.next_action == task.actions.size()) {
    if (task.unfold == nullptr) {
      return nullptr;
    }
    unfold_window(task);
  }
  return &task.actions[task.next_action];
}

/// Starts a transfer or combines buffers.
Request start_action(World& world, const Task& task, const Action& action, Caller caller) {
  const auto [source, tag, communicator] = task.envelope;
  switch (action.kind) {
    case Action::Kind::send:
    case Action::Kind::isend:
      return start_send(world, caller,
                        {action.peer, tag, communicator, action.bytes, Flag::none,
                         action.kind == Action::Kind::send});
    case Action::Kind::irecv:
      return start_receive(world, caller, {action.peer, tag, communicator}, action.bytes);
    case Action::Kind::combine:
      caller.clock +=
          caller.process.muted ? Duration::zero() : world.platform.reduction_rate * action.bytes;
      return {};
    case Action::Kind::wait:
      break;
  }
  return {};
}

void list_neighbors(Task& task, std::span<const std::int64_t> values) {
  const auto destinations = values.subspan(1, 2 * static_cast<std::size_t>(values[0]));
  for (const std::int64_t source : values.subspan(1 + destinations.size())) {
    if (source != no_rank) {
      task.actions.push_back({Action::Kind::irecv, static_cast<Rank>(source), max_message_size});
    }
  }
  for (std::size_t at = 0; at < destinations.size(); at += 2) {
    if (destinations[at] != no_rank) {
      task.actions.push_back({Action::Kind::isend, static_cast<Rank>(destinations[at]),
                              static_cast<Bytes>(destinations[at + 1])});
    }
  }
  task.actions.push_back({Action::Kind::wait});
}

void await_started(World& world, WaiterId waiter, Task& task) {
  for (const Request request : task.started) {
    await(world, waiter, request);
  }
  task.started.clear();
}

void hold(World& world, Task& task, const Process& process, Request request) {
  if (process.muted) {
    abandon(world, request);
  } else if (request.pending()) {
    task.started.push_back(request);
  }
}

void run_round(World& world, PoolId id, Caller caller) {
  Task& task = world.tasks[id];
  while (const Action* const action = peek_action(task)) {
    ++task.next_action;
    const WaiterId waiter = first_task_waiter + static_cast<WaiterId>(id);
    if (action->kind == Action::Kind::wait) {
      await_started(world, waiter, task);
    } else {
      // Nothing may block here, so a blocking send becomes a round of its own.
      Action started = *action;
      started.kind = action->kind == Action::Kind::send ? Action::Kind::isend : action->kind;
      const Request request = start_action(world, task, started, caller);
      if (action->kind == Action::Kind::send) {
        await(world, waiter, request);
      } else {
        hold(world, task, caller.process, request);
      }
    }
    if (!task.waiter.requests.empty()) {
      task.clock = caller.clock;
      if (task.waiter.unknown == 0) {
        schedule_task(world, id);
      }
      return;
    }
  }
  --caller.process.open_handshakes;
  complete_send(world, task.completion, caller.clock);
  world.drop(std::exchange(task.completion, no_id));
  world.tasks.release(id);
}

}  // namespace

PoolId new_task(World& world, const Process& process, std::int32_t tag) {
  const PoolId id = world.tasks.acquire();
  Task& task = world.tasks[id];
  task.rank = process.rank;
  task.envelope = {process.rank, tag, static_cast<std::uint32_t>(process.call->communicator)};
  task.actions.clear();
  task.next_action = 0;
  task.unfold = nullptr;
  task.next_round = 0;
  return id;
}

void unfold_collective(World& world, Task& task, const Call& call) {
  if (call.operation == Operation::neighbor_exchange) {
    list_neighbors(task, call.values);
    return;
  }
  const Membership view = world.trace.communicators().seen_by(task.rank, call.communicator);
  if (view.size() + view.remote_size() == 1) {
    return;
  }
  task.membership = view;
  task.collective = collective_of(world.trace, call, view, world.platform.collectives);
  if (call.request != blocking) {
    task.values.assign(call.values.begin(), call.values.end());
    task.collective.values = task.values;
  }
  task.unfold = select_algorithm(world.platform.collectives, task.collective);
}

Request start_collective(World& world, Process& process, const Call& call) {
  const PoolId id =
      new_task(world, process,
               is_immediate(world.trace, call)
                   ? task_tag(world.started_collectives[{process.rank, call.communicator}]++)
                   : internal_tag(call.operation));
  unfold_collective(world, world.tasks[id], call);
  return start_task(world, process, id, call.request == blocking);
}

Request start_task(World& world, Process& process, PoolId id, bool blocks) {
  if (blocks) {
    process.task = id;
    process.stage = Stage::unfold;
    return {};
  }
  const Request request = world.new_completion(process.rank);
  world.tasks[id].completion = request.message();
  world.messages[request.message()].next = id;
  ++process.open_handshakes;
  run_round(world, id, {process, process.clock});
  return request;
}

[[gnu::flatten]] bool continue_blocking_task(World& world, Process& process) {
  Task& task = world.tasks[process.task];
  while (!process.in_wait) {
    const Action* const action = peek_action(task);
    if (action == nullptr) {
      world.tasks.release(std::exchange(process.task, no_id));
      process.stage = Stage::end_call;
      break;
    }
    if (action->kind == Action::Kind::irecv && !may_post(world, process, action->bytes)) {
      return false;
    }
    ++task.next_action;
    if (action->kind == Action::Kind::wait) {
      enter_wait(process);
      await_started(world, process.rank, task);
    } else {
      hold(world, task, process, start_action(world, task, *action, {process, process.clock}));
    }
  }
  return true;
}

void advance_task(World& world, PoolId id, Caller caller) {
  Task& task = world.tasks[id];
  clear_wait(world, task.waiter, task.clock);
  run_round(world, id, caller);
}

}  // namespace gapsim
