#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/engine/replay.hpp"
#include "sim/platform/placement.hpp"

namespace gapsim {

/// A trace set on a platform: all that a replay needs.
struct Scenario {
  /// Places the ranks by `mapping` (see place()), and follows what the recorded run forced on MPI.
  Scenario(const Trace& recorded, Platform machine, std::string_view mapping = {});

  [[nodiscard]] Prediction replay(const ReplayOptions& options = {}) const {
    return gapsim::replay(*trace, platform, placement.node_of_rank, options);
  }

  const Trace* trace;
  Platform platform;
  Placement placement;
  std::vector<std::string> remarks;  ///< Sentences for the user.
};

}  // namespace gapsim
