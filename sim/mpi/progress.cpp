#include "sim/mpi/progress.hpp"

#include "sim/mpi/file_access.hpp"
#include "sim/mpi/tasks.hpp"

namespace gapsim {
namespace {

void perform(World& world, Step step, Caller caller) {
  if (step.kind == Step::Kind::advance) {
    advance_task(world, step.subject, caller);
  } else {
    take_protocol_step(world, step, caller);
  }
}

void offer(World& world, Step step, Process& process, ProgressRule rule) {
  Duration now = world.agenda.now();
  // A finished rank sits in MPI_Finalize, which goes on serving others after the run's end.
  if (rule == ProgressRule::background || process.stage == Stage::finished) {
    perform(world, step, {process, now});
  } else if (process.in_wait) {
    process.clock = std::max(process.clock, now);
    perform(world, step, {process, process.clock});
  } else {
    world.postponed[process.rank].push_back(step);
    process.has_postponed = true;
  }
}

}  // namespace

void take_step(World& world, Step step) {
  if (step.kind == Step::Kind::resume) {
    world.processes[step.subject].alarm = never;
    world.make_ready(world.processes[step.subject]);
  } else if (step.kind == Step::Kind::storage) {
    serve_storage(world);
  } else if (step.kind == Step::Kind::advance) {
    offer(world, step, world.processes[world.tasks[step.subject].rank], world.ordering.progress);
  } else {
    const auto [process, rule] = owner_of(world, step);
    offer(world, step, process, rule);
  }
}

[[gnu::noinline]] void take_postponed_steps(World& world, Process& process) {
  Duration after_the_end = process.clock;
  for (const Step step : world.postponed[process.rank]) {
    perform(world, step,
            {process, process.stage == Stage::finished ? after_the_end : process.clock});
  }
  world.postponed[process.rank].clear();
  process.has_postponed = false;
}

}  // namespace gapsim
