#include "sim/mpi/interpreter.hpp"

#include "sim/mpi/calls.hpp"
#include "sim/mpi/eager.hpp"
#include "sim/mpi/progress.hpp"
#include "sim/mpi/tasks.hpp"

namespace gapsim {
namespace {

/// A sender that runs far ahead would fill memory with messages. After this many sends it looks
/// whether they are piling up, and if so lets the replay catch up.
constexpr std::int32_t sends_per_turn = 64;

/// So many ranks fit in the cache of one core.
constexpr std::size_t cached_ranks = 256;

bool may_start(World& world, Process& process, const Call& call) {
  if (process.sends_left <= 0) [[unlikely]] {
    if (world.is_piling_up() && !world.caught_up(process, process.clock)) {
      return false;
    }
    process.sends_left = sends_per_turn;
  }
  const bool needs_its_turn =
      is_file_access(call.operation) || (world.keeps_order(process) && world.ordering.before_calls);
  if (needs_its_turn && !world.caught_up(process, process.clock)) [[unlikely]] {
    return false;
  }
  if (!world.ordering.before_receives) {
    return true;
  }
  if (call.operation == Operation::sendrecv) {
    return may_post(world, process, static_cast<Bytes>(call.values[2]));
  }
  if (call.request == blocking || call.operation == Operation::send) {
    return true;
  }
  return may_post(world, process,
                  call.operation == Operation::receive ? call.bytes : max_message_size);
}

/// Whether the wait is over. Until the replay has caught up with its end, a rank with open
/// handshakes stays in it, to answer those that arrive meanwhile.
bool leave_wait(World& world, Process& process) {
  if (process.has_postponed) [[unlikely]] {
    take_postponed_steps(world, process);
  }
  if (process.waiter.unknown != 0) {
    return false;
  }
  const WaitEnd end = end_of_wait(world, process.waiter, process.clock);
  if (world.keeps_order(process) && !world.caught_up(process, end.time)) {
    return false;
  }
  clear_wait(world, process.waiter, process.clock);
  if (is_file_access(process.call->operation)) [[unlikely]] {
    process.idle += end.time - process.wait_start;
  } else {
    process.waiting += std::max(end.partners_ready - process.wait_start, Duration::zero());
  }
  process.clock = end.time;
  process.last_progress = end.time;
  process.in_wait = false;
  return true;
}

[[gnu::noinline]] void report_call(World& world, const Process& process) {
  ProcessHistory& last = world.process_histories[process.rank];
  const Duration compute = process.computing - last.computing;
  world.observer->on_call({.rank = process.rank,
                           .number = process.cursor.number(),
                           .call = process.call,
                           .compute = compute,
                           .start = last.clock + compute,
                           .end = process.clock,
                           .waiting = process.waiting - last.waiting});
  last = {process.clock, process.computing, process.waiting};
}

void compute(World& world, Process& process, Nanoseconds work) {
  const double picoseconds = static_cast<double>(work.count()) * process.picoseconds_per_work;
  Duration time = round_picoseconds(std::min(picoseconds, static_cast<double>(horizon.count())));
  if (world.pacer != nullptr) [[unlikely]] {
    time = world.pacer->compute_time(process.rank, process.cursor.number(), process.clock, time);
  }
  if (time >= horizon - process.clock) [[unlikely]] {
    throw_beyond_horizon(world.platform);
  }
  process.clock += time;
  process.computing += time;
}

/// Ends the current call, and computes up to the next. False after the last.
bool fetch_call(World& world, Process& process) {
  if (world.observer != nullptr && process.call != nullptr) [[unlikely]] {
    report_call(world, process);
  }
  process.call = process.cursor.next();
  if (process.call == nullptr) [[unlikely]] {
    process.stage = Stage::finished;
    if (process.has_postponed) {
      take_postponed_steps(world, process);
    }
    return false;
  }
  if ((process.cursor.computes() || world.pacer != nullptr) && !process.muted) {
    compute(world, process, process.cursor.compute());
  }
  return true;
}

/// False if the rank cannot go on.
[[gnu::noinline]] bool continue_call(World& world, Process& process) {
  if (process.stage == Stage::unfold) {
    return continue_blocking_task(world, process);
  }
  if (process.stage == Stage::end_probe) {
    const RequestSlot slot = process.call->request;
    keep_request(world, process, slot, end_probe(world, process, slot != blocking));
    process.stage = Stage::end_call;
    return true;
  }
  return false;
}

/// run_rank() for as long as nothing ties the rank to the order of time, which is most of most
/// replays. Without the other cases the loop is small enough to stay in registers.
template <bool on_shared_network>
[[gnu::noinline, gnu::flatten]] void run_quiet_calls(World& world, Process& process) {
  while (process.cursor.has_next_in_block() && process.open_handshakes == 0) {
    const Call& call = process.cursor.next_in_block();
    process.call = &call;
    if (process.cursor.computes()) {
      compute(world, process, process.cursor.compute());
    }
    if (!start_quiet_call<on_shared_network>(world, process, call)) [[unlikely]] {
      process.stage = Stage::start_call;
      return;
    }
    if (process.in_wait) {
      return;
    }
  }
}

void run_rank(World& world, Process& process) {
  while (!process.in_wait || leave_wait(world, process)) {
    if (process.stage == Stage::end_call && world.is_plain && !world.keeps_order(process) &&
        process.cursor.has_next_in_block()) {
      world.network ? run_quiet_calls<true>(world, process)
                    : run_quiet_calls<false>(world, process);
      continue;
    }
    if (process.stage == Stage::end_call) {
      if (!fetch_call(world, process)) {
        return;
      }
    } else if (process.stage != Stage::start_call) {
      if (!continue_call(world, process)) {
        return;
      }
      continue;
    }
    const Call& call = *process.call;
    if (!may_start(world, process, call)) {
      process.stage = Stage::start_call;
      return;
    }
    process.stage = Stage::end_call;
    const Request request = start_call(world, process, call);
    if (call.request != blocking) {
      keep_request(world, process, call.request, request);
    }
  }
}

/// With thousands of ranks, a turn is mostly cache misses. The queue says whose turn is coming, so
/// their state is fetched in three steps, each of which needs addresses from the one before.
void prefetch_upcoming(const World& world) {
  const auto* const far = reinterpret_cast<const char*>(&world.processes[world.agenda.upcoming(2)]);
  for (std::size_t offset = 0; offset < Process::busy_bytes; offset += alignof(Process)) {
    __builtin_prefetch(far + offset);
  }

  const Process& nearer = world.processes[world.agenda.upcoming(1)];
  nearer.cursor.prefetch();
  __builtin_prefetch(nearer.waiter.requests.data());
  __builtin_prefetch(nearer.call);
  if (nearer.task == no_id) {
    __builtin_prefetch(nearer.slots.data());
  } else {
    __builtin_prefetch(&world.tasks[nearer.task]);
  }

  const Process& next = world.processes[world.agenda.upcoming(0)];
  for (const Request request : next.waiter.requests) {
    __builtin_prefetch(&world.messages[request.message()]);
  }
  if (next.task == no_id) {
    next.cursor.prefetch_calls(8);
  } else {
    const Task& task = world.tasks[next.task];
    __builtin_prefetch(task.actions.data() + task.next_action);
    __builtin_prefetch(task.started.data());
  }
}

}  // namespace

[[gnu::flatten]] std::size_t run_ready_ranks(World& world, std::size_t most) {
  std::size_t turns = 0;
  for (; turns < most && world.agenda.has_ready(); ++turns) {
    Process& process = world.processes[world.agenda.pop_ready()];
    if (world.agenda.ready_count() > 2 && world.processes.size() > cached_ranks) {
      prefetch_upcoming(world);
    }
    run_rank(world, process);
    process.is_ready = false;
  }
  return turns;
}

[[gnu::flatten]] void on_parcels(World& world, std::span<const Parcel> parcels) {
  for (const Parcel& parcel : parcels) {
    __builtin_prefetch(&world.processes[parcel.destination]);
  }
  for (const Parcel& parcel : parcels) {
    deposit(world, parcel);
  }
}

double fraction_done(const World& world) {
  CallNumber done = 0;
  CallNumber all = 0;
  for (Rank rank = 0; rank < world.trace.ranks(); ++rank) {
    if (world.share.holds(rank)) {
      done += world.processes[rank].cursor.number() + 1;
      all += world.trace.extent(rank).records;
    }
  }
  return static_cast<double>(done) / static_cast<double>(all);
}

}  // namespace gapsim
