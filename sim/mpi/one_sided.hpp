#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// Starts a transfer or a synchronisation on a window. A transfer with a request returns it.
Request start_one_sided(World& world, Process& process, const Call& call);

}  // namespace gapsim
