#pragma once

#include <functional>

#include "sim/generate/script.hpp"

namespace gapsim::workloads {

/// Writes one iteration of one rank. It may keep no memory of other ranks.
using Iteration = std::function<void(Script& script, Rank rank, int iteration)>;

struct Workload {
  std::string_view name;
  std::function<Iteration(const WorkloadSettings&)> prepare;
  Rank most_ranks = max_ranks;
};

/// For workloads in which each rank lists every other, so that the trace grows as the square.
constexpr Rank most_ranks_if_quadratic = 1 << 15;

Iteration sweep(const WorkloadSettings& settings);
Iteration halo(const WorkloadSettings& settings);
Iteration all_to_all(const WorkloadSettings& settings);
Iteration random_pairs(const WorkloadSettings& settings);
/// One workload for each collective.
std::vector<Workload> collective_loops();

}  // namespace gapsim::workloads
