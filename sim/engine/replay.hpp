#pragma once

#include <optional>
#include <span>

#include "sim/base/progress.hpp"
#include "sim/engine/deadlock.hpp"
#include "sim/engine/prediction.hpp"
#include "sim/mpi/observer.hpp"
#include "sim/network/model.hpp"
#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

struct ReplayOptions {
  NetworkModel network = NetworkModel::links;
  /// Only the stretches that MPI_Pcontrol marked with this level take time.
  std::optional<std::int32_t> phase;
  Observer* observer = nullptr;
  Pacer* pacer = nullptr;
  Progress progress;
  /// For a long `loggp` replay that nothing watches. The result is the same.
  bool may_use_two_cores = false;
};

/// Predicts the trace's run on the platform. Throws Deadlock if it cannot finish there.
Prediction replay(const Trace& trace, const Platform& platform,
                  std::span<const NodeId> node_of_rank, const ReplayOptions& options = {});

}  // namespace gapsim
