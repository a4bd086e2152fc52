// On a platform's storage, accesses share the bandwidth evenly and each adds the latency; the ranks
// of a collective access leave it together. Without one, an access takes its recorded time.

#include "sim/mpi/file_access.hpp"

#include "sim/mpi/tasks.hpp"

namespace gapsim {
namespace {

void finish(World& world, MessageId access, Duration time) {
  complete_send(world, access, time);
  world.drop(access);
}

void set_storage_alarm(World& world) {
  if (const Duration next = world.storage.next_finish(); next < world.storage_alarm) {
    world.storage_alarm = next;
    world.agenda.schedule(next, {Step::Kind::storage});
  }
}

}  // namespace

Request start_file_access(World& world, Process& process, const Call& call) {
  const std::optional<Storage>& storage = world.platform.storage;
  if (!storage) {
    take_recorded_time(world, process, call);
    return {};
  }
  Request request;
  // A continued record only adds recorded time to an earlier access.
  if (!process.muted && !has(call.flags, Flag::continued)) {
    request = world.new_completion(process.rank);
    if (call.operation == Operation::file_control) {
      finish(world, request.message(), process.clock + storage->latency);
    } else {
      const TimePerByte rate =
          call.operation == Operation::file_read ? storage->read_rate : storage->write_rate;
      world.storage.add(process.clock, rate * call.bytes, request.message());
      set_storage_alarm(world);
    }
  }
  if (call.request != blocking) {
    return request;
  }
  enter_wait(process);
  await(world, process.rank, request);
  return start_collective(world, process,
                          {.operation = Operation::barrier, .communicator = call.communicator});
}

void take_recorded_time(World& world, Process& process, const Call& call) {
  if (!process.muted) {
    const Duration time = Nanoseconds{call.values[0]};
    if (time >= horizon - process.clock) {
      throw_beyond_horizon(world.platform);
    }
    world.as_recorded[call.function].add(call);
    process.clock += time;
    process.idle += time;
  }
}

void serve_storage(World& world) {
  const Duration now = world.agenda.now();
  if (now != world.storage_alarm) {
    return;
  }
  world.storage_alarm = never;
  while (world.storage.next_finish() <= now) {
    finish(world, world.storage.finish(), now + world.platform.storage->latency);
  }
  set_storage_alarm(world);
}

}  // namespace gapsim
