#pragma once

#include <cstddef>
#include <functional>

#include "sim/base/progress.hpp"
#include "sim/network/model.hpp"

namespace gapsim {

/// How to run many replays.
struct Workforce {
  NetworkModel network = NetworkModel::links;
  int threads = 0;  ///< Zero for every core that the process may use.
  Progress progress;

  /// Calls `job` once with each index below `jobs`, starting them in order. The first exception
  /// cancels those that have not started, and is thrown again.
  void for_each(std::size_t jobs, const std::function<void(std::size_t)>& job) const;
};

}  // namespace gapsim
