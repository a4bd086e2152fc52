#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// Replays each ready rank's calls until it has to wait for another rank, or for the replay to
/// catch up. Stops when none is ready, or after `most` turns; returns how many it gave.
std::size_t run_ready_ranks(World& world, std::size_t most);

/// Hands another thread's messages to their receivers.
void on_parcels(World& world, std::span<const Parcel> parcels);

/// Of the records of the world's share of the ranks.
double fraction_done(const World& world);
/// That looks at every rank, so it should come only after many times as many turns.
inline std::size_t turns_between_reports(const World& world) {
  return std::max<std::size_t>(1U << 16U, 16 * world.processes.size());
}

}  // namespace gapsim
