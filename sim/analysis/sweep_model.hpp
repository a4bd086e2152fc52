#pragma once

#include <filesystem>

#include "sim/analysis/parallel.hpp"
#include "sim/analysis/sweep_shape.hpp"
#include "sim/engine/prediction.hpp"
#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// A recorded sweep's shape, and the seconds of its computation.
struct SweepModel {
  SweepShape shape;
  double per_update = 0;  ///< Of one cell in one direction.
  double per_cell = 0;    ///< In each iteration, outside the sweep.
  double per_call = 0;
};

/// `options` are gapsim-sweep's, or empty for those of the recorded command. Throws InputError
/// unless they account for every message of the trace.
SweepModel fit_sweep(const Trace& trace, const std::string& options = {});

/// Writes the trace that a run of another shape would give.
void write_sweep(const SweepModel& model, const SweepShape& shape,
                 const std::filesystem::path& directory);

struct SweepPrediction {
  SweepShape shape;
  Duration time{};
  RankTime mean;
};

/// Refuses the lot before any work if a shape is impossible or the platform too small.
std::vector<SweepPrediction> predict_sweeps(const SweepModel& model,
                                            const std::vector<SweepShape>& shapes,
                                            const Platform& platform, std::string_view mapping,
                                            const Workforce& workforce = {});

}  // namespace gapsim
