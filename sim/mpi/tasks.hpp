#pragma once

#include "sim/mpi/point_to_point.hpp"

namespace gapsim {

/// An empty task for the rank's current call, whose messages carry `tag`.
PoolId new_task(World& world, const Process& process, std::int32_t tag);

/// Gives a task the algorithm of a collective call.
void unfold_collective(World& world, Task& task, const Call& call);

/// The rank carries out a task that `blocks` in its current call, after any wait that it has
/// entered. Any other task starts at once, and its request is returned.
Request start_task(World& world, Process& process, PoolId id, bool blocks);

/// Starts a collective call. A non-blocking one returns its request.
Request start_collective(World& world, Process& process, const Call& call);

/// Runs the rank's blocking task up to its next wait or its end. False if the rank must first let
/// the replay catch up.
bool continue_blocking_task(World& world, Process& process);

/// Runs a non-blocking collective's next round.
void advance_task(World& world, PoolId id, Caller caller);

}  // namespace gapsim
