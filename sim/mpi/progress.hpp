#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// The agenda has reached a step. One that needs its rank inside MPI waits until the rank is.
void take_step(World& world, Step step);

/// Carries out the steps that waited for the rank to enter MPI.
void take_postponed_steps(World& world, Process& process);

}  // namespace gapsim
