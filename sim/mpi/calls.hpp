// What each call of a trace starts.

#pragma once

#include "sim/mpi/world.hpp"

namespace gapsim {

/// A blocking call may leave its rank waiting, or at a later Stage. Any other returns its request.
Request start_call(World& world, Process& process, const Call& call);

void keep_request(World& world, Process& process, RequestSlot slot, Request request);

/// Both of those, for a rank of a plain World that has no open handshake. False, with nothing done,
/// for a call that may have to wait for its turn.
template <bool on_shared_network>
bool start_quiet_call(World& world, Process& process, const Call& call);

}  // namespace gapsim
