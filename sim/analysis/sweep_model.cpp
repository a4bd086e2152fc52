#include "sim/analysis/sweep_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/base/temporary_directory.hpp"
#include "sim/base/text.hpp"
#include "sim/engine/scenario.hpp"
#include "sim/trace/cursor.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim {
namespace {

constexpr double most_sweep_stages = 5e9;

/// Skips calls that move nothing, but adds up the computation before them.
const Call* next_exchange(Cursor& cursor, double& seconds) {
  const Call* call = nullptr;
  do {
    call = cursor.next();
    seconds += call == nullptr ? 0 : to_seconds(cursor.compute());
  } while (call != nullptr && call->operation < Operation::send);
  return call;
}

int count_iterations(const Trace& trace) {
  Cursor cursor{trace, 0};
  int iterations = 0;
  while (const Call* call = cursor.next()) {
    iterations += call->operation == Operation::allreduce ? 1 : 0;
  }
  return iterations;
}

double cells_at(const SweepShape& shape, Rank rank) {
  const auto [width, height, depth] = shape.cells_of(rank);
  return 1.0 * width * height * depth;
}

[[noreturn]] void refuse_as_sweep(const Trace& trace, const std::string& cause) {
  throw InputError{{trace.directory().string()},
                   "this is not the sweep that its options describe: " + cause,
                   "record gapsim-sweep, or give the run's options with --recorded"};
}

/// Computation, and the work that it stands for.
struct WorkSum {
  double seconds = 0;
  double updates = 0;
  double calls = 0;

  void add(double more_seconds, double more_updates) {
    seconds += more_seconds;
    updates += more_updates;
    ++calls;
  }
};

struct SweepSums {
  WorkSum all;
  WorkSum stages;   ///< Between two transfers, with updates.
  WorkSum between;  ///< The same, with none.
};

void add_rank(const Trace& trace, const SweepShape& shape, Rank rank, SweepSums& sums) {
  Cursor cursor{trace, rank};
  bool after_transfer = false;
  walk_sweep(shape, rank, [&](const Call& expected, double updates) {
    double seconds = 0;
    const Call* call = next_exchange(cursor, seconds);
    if (call == nullptr || call->operation != expected.operation || call->bytes != expected.bytes ||
        (expected.peer != no_rank && call->peer != expected.peer)) {
      refuse_as_sweep(trace, fmt::format("rank {} differs at record {}", rank, cursor.number()));
    }
    const bool transfer = !is_collective(expected.operation);
    if (std::exchange(after_transfer, transfer) && transfer) {
      (updates > 0 ? sums.stages : sums.between).add(seconds, updates);
    }
    sums.all.add(seconds, updates);
  });
  if (next_exchange(cursor, sums.all.seconds) != nullptr) {
    refuse_as_sweep(trace, fmt::format("rank {} goes on at record {}", rank, cursor.number()));
  }
}

void check_shapes(const std::vector<SweepShape>& shapes, const Platform& platform,
                  std::string_view mapping) {
  double stages = 0;
  for (const SweepShape& shape : shapes) {
    if (shape.processes[0] > shape.cells[0] || shape.processes[1] > shape.cells[1]) {
      throw InputError{
          {"--ranks"},
          fmt::format("{}x{} ranks are more than the {}x{} columns of cells", shape.processes[0],
                      shape.processes[1], shape.cells[0], shape.cells[1]),
          "use fewer ranks, a larger --grid, or --weak"};
    }
    stages += shape.stages() * shape.ranks();
  }
  if (stages > most_sweep_stages) {
    throw InputError{{},
                     fmt::format("the runs have more than {:.0e} stages", most_sweep_stages),
                     "use fewer ranks, larger blocks or fewer --iterations"};
  }
  place(platform, std::ranges::max(shapes, {}, &SweepShape::ranks).ranks(), {}, mapping);
}

}  // namespace

SweepModel fit_sweep(const Trace& trace, const std::string& options) {
  const auto command = trace.properties().find("command");
  const bool recorded = options.empty() && command != trace.properties().end();
  SweepModel model{parse_sweep_options(recorded ? command->second : options, trace.ranks(),
                                       {recorded ? trace.directory().string() : "--recorded"})};
  SweepShape& shape = model.shape;
  shape.iterations = count_iterations(trace);
  if (shape.ranks() != trace.ranks() || shape.iterations == 0) {
    refuse_as_sweep(trace, fmt::format("it has {} and {}", counted(trace.ranks(), "rank"),
                                       counted(shape.iterations, "allreduce")));
  }
  SweepSums sums;
  double cells = 0;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    add_rank(trace, shape, rank, sums);
    cells += cells_at(shape, rank);
  }
  const WorkSum& stages = sums.stages.updates > 0 ? sums.stages : sums.all;
  model.per_call = sums.between.seconds / std::max(sums.between.calls, 1.0);
  model.per_update = std::max(stages.seconds - model.per_call * stages.calls, 0.0) / stages.updates;
  const double rest =
      sums.all.seconds - model.per_call * sums.all.calls - model.per_update * sums.all.updates;
  model.per_cell = std::max(rest, 0.0) / cells / shape.iterations;
  return model;
}

void write_sweep(const SweepModel& model, const SweepShape& shape,
                 const std::filesystem::path& directory) {
  TraceWriter writer{directory, shape.ranks()};
  const std::uint16_t init = writer.function("MPI_Init");
  const std::uint16_t finalize = writer.function("MPI_Finalize");
  const std::map<Operation, std::uint16_t> functions{
      {Operation::send, writer.function("MPI_Send")},
      {Operation::receive, writer.function("MPI_Recv")},
      {Operation::allreduce, writer.function("MPI_Allreduce")},
      {Operation::reduce, writer.function("MPI_Reduce")}};
  for (Rank rank = 0; rank < shape.ranks(); ++rank) {
    writer.begin_rank(rank);
    writer.append({.function = init});
    const double each_iteration = model.per_cell * cells_at(shape, rank);
    walk_sweep(shape, rank, [&](Call call, double updates) {
      call.function = functions.at(call.operation);
      const double seconds = model.per_call + model.per_update * updates +
                             (call.operation == Operation::allreduce ? each_iteration : 0);
      writer.append(call, std::chrono::round<Nanoseconds>(from_seconds(std::min(seconds, 4e6))));
    });
    writer.append({.function = finalize});
  }
  writer.commit();
}

std::vector<SweepPrediction> predict_sweeps(const SweepModel& model,
                                            const std::vector<SweepShape>& shapes,
                                            const Platform& platform, std::string_view mapping,
                                            const Workforce& workforce) {
  check_shapes(shapes, platform, mapping);
  std::vector<SweepPrediction> predictions(shapes.size());
  workforce.for_each(shapes.size(), [&](std::size_t index) {
    const TemporaryDirectory scratch;
    write_sweep(model, shapes[index], scratch.path() / "trace");
    const Trace trace{scratch.path() / "trace"};
    const Prediction prediction =
        Scenario{trace, platform, mapping}.replay({.network = workforce.network});
    predictions[index] = {shapes[index], prediction.time, prediction.mean()};
  });
  return predictions;
}

}  // namespace gapsim
