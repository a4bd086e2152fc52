#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// Replays each ready rank's calls until it has to wait for another rank, or for the replay to
/// catch up. Stops when none is ready, or after `most` turns; returns how many it gave.
std::size_t run_ready_ranks(World& world, std::size_t most);

}  // namespace gapsim
