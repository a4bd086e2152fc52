#pragma once

#include <optional>
#include <span>

#include "sim/base/progress.hpp"
#include "sim/engine/prediction.hpp"
#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// A `loggp` replay whose ranks are shared between two threads. Eager messages carry their own
/// times, so the result is that of one thread. Empty if the replay meets anything that needs the
/// order of time, or cannot finish.
std::optional<Prediction> replay_on_two_threads(const Trace& trace, const Platform& platform,
                                                std::span<const NodeId> node_of_rank,
                                                const Progress& progress);

}  // namespace gapsim
