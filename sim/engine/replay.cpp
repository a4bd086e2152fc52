#include "sim/engine/replay.hpp"

#include <fmt/core.h>

#include "sim/engine/two_threads.hpp"
#include "sim/mpi/interpreter.hpp"
#include "sim/mpi/progress.hpp"
#include "sim/mpi/protocols.hpp"

namespace gapsim {
namespace {

/// A shorter trace is done before a second thread pays for itself.
constexpr CallNumber records_worth_a_thread = 100'000;
/// With fewer ranks, the two threads would mostly wait for each other.
constexpr Rank ranks_worth_a_thread = 128;

/// Gives ranks so many turns, or fewer if nothing is left to do.
bool run_for(World& world, std::size_t turns) {
  Agenda& agenda = world.agenda;
  while (turns > 0) {
    if (agenda.has_ready()) {
      turns -= run_ready_ranks(world, turns);
      continue;
    }
    const Duration next_step = agenda.next_time();
    // Steps come first at equal times, so that all that starts together reaches the network
    // together.
    const Duration until = next_step == never ? never : next_step - Duration{1};
    const auto deliveries =
        world.network ? world.network->advance(until) : std::span<const Delivery>{};
    if (!deliveries.empty()) {
      agenda.advance_to(world.network->now());
      on_deliveries(world, deliveries);
    } else if (next_step != never) {
      take_step(world, agenda.pop_step());
    } else {
      return false;
    }
  }
  return true;
}

void run(World& world, const Progress& progress) {
  while (run_for(world, turns_between_reports(world))) {
    if (progress) {
      progress(fraction_done(world));
    }
  }
}

bool is_plain(const Trace& trace, const ReplayOptions& options) {
  return options.observer == nullptr && options.pacer == nullptr && !options.phase &&
         (trace.features() & Features::open_wildcards) == 0;
}

}  // namespace

Prediction replay(const Trace& trace, const Platform& platform,
                  std::span<const NodeId> node_of_rank, const ReplayOptions& options) {
  if (options.may_use_two_cores && options.network == NetworkModel::loggp &&
      is_plain(trace, options) && trace.complete() && trace.ranks() >= ranks_worth_a_thread &&
      trace.records() >= records_worth_a_thread) {
    if (auto prediction = replay_on_two_threads(trace, platform, node_of_rank, options.progress)) {
      return std::move(*prediction);
    }
  }
  std::vector<Process> processes = start_processes(trace, platform, node_of_rank);
  World world{trace, platform, node_of_rank, options.network, processes};
  world.is_plain = is_plain(trace, options);
  world.observer = options.observer;
  world.pacer = options.pacer;
  world.process_histories.resize(options.observer == nullptr ? 0 : world.processes.size());
  world.only_phase = options.phase;
  for (Process& process : world.processes) {
    process.muted = options.phase.has_value();
  }
  run(world, options.progress);
  if (options.phase && !world.met_phase) {
    throw InputError{{trace.directory().string()},
                     fmt::format("the trace has no phase {}", *options.phase),
                     "mark one with MPI_Pcontrol(level); 'gapsim info' lists a trace's phases"};
  }
  check_for_deadlock(world);
  return summarise(world);
}

}  // namespace gapsim
