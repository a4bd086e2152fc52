#pragma once

#include <span>
#include <string>

#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// If no node has a name, the first take those of the recorded hosts, in natural order.
Platform with_recorded_names(Platform platform, const Trace& trace);

bool are_named(const Platform& platform, std::span<const NodeId> nodes);

/// For Open MPI's `mpirun --rankfile`. Unless all its nodes are named, they are +n0, +n1 and so on,
/// which mpirun resolves only within a batch system's allocation.
std::string rankfile_text(const Platform& platform, std::span<const NodeId> node_of_rank);

}  // namespace gapsim
