#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// Replays a rank's calls until it has to wait for another rank, or for the replay to catch up.
void run_rank(World& world, Process& process);

}  // namespace gapsim
