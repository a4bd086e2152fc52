#include "sim/engine/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/mpi/interpreter.hpp"
#include "sim/mpi/progress.hpp"
#include "sim/mpi/protocols.hpp"

namespace gapsim {
namespace {

double fraction_done(const World& world) {
  CallNumber done = 0;
  for (const Process& process : world.processes) {
    done += process.cursor.number() + 1;
  }
  return static_cast<double>(done) / static_cast<double>(world.trace.records());
}

/// Gives ranks so many turns, or fewer if nothing is left to do.
bool run_for(World& world, std::size_t turns) {
  Agenda& agenda = world.agenda;
  while (turns > 0) {
    if (agenda.has_ready()) {
      turns -= run_ready_ranks(world, turns);
      continue;
    }
    const Duration next_step = agenda.next_time();
    const auto deliveries =
        world.network ? world.network->advance(next_step) : std::span<const Delivery>{};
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
  // A report looks at every rank, so it comes only after many times as many turns.
  while (run_for(world, std::max<std::size_t>(1U << 16U, 16 * world.processes.size()))) {
    if (progress) {
      progress(fraction_done(world));
    }
  }
}

std::vector<UnderivedCalls> list(const std::map<std::uint16_t, Tally>& tallies,
                                 const Trace& trace) {
  std::vector<UnderivedCalls> calls;
  calls.reserve(tallies.size());
  for (const auto& [function, tally] : tallies) {
    calls.push_back({trace.function_names()[function], tally.calls,
                     from_seconds(tally.time.count() / trace.ranks())});
  }
  std::ranges::stable_sort(calls, std::greater{}, &UnderivedCalls::per_rank);
  return calls;
}

Prediction summarise(const World& world) {
  Prediction prediction{.unmodelled = list(world.unmodelled, world.trace),
                        .as_recorded = list(world.as_recorded, world.trace)};
  prediction.ranks.reserve(world.processes.size());
  for (const Process& process : world.processes) {
    prediction.time = std::max(prediction.time, process.clock);
    prediction.ranks.push_back(
        {.end = process.clock,
         .computing = process.computing,
         .communicating = process.clock - process.computing - process.waiting - process.idle,
         .waiting = process.waiting,
         .idle = process.idle});
    if (process.stage != Stage::finished) {
      prediction.cut_short.push_back(process.rank);
    }
  }
  return prediction;
}

}  // namespace

Prediction replay(const Trace& trace, const Platform& platform,
                  std::span<const NodeId> node_of_rank, const ReplayOptions& options) {
  World world{trace, platform, node_of_rank, options.network};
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
