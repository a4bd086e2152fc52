#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// Starts an MPI-IO call, for which the replay must have caught up with the rank. A non-blocking
/// one returns its request.
Request start_file_access(World& world, Process& process, const Call& call);

/// For a sleep, a launch, or a file access on a platform without storage.
void take_recorded_time(World& world, Process& process, const Call& call);

/// Answers Step::Kind::storage.
void serve_storage(World& world);

}  // namespace gapsim
