#pragma once

#include <simgrid/forward.h>

#include <memory>
#include <mutex>

#include "sim/platform/simgrid_module.hpp"

namespace gapsim {

/// SimGrid has one engine in a process. Whatever changes it holds this lock, which also starts it.
std::unique_lock<std::mutex> lock_engine();

/// Lends the engine's models to a zone that has no parent. The root is sealed and empty, since a
/// sealed zone takes no children and running the engine would seal them all.
void lend_models(simgrid::kernel::routing::NetZoneImpl& zone);

std::unique_ptr<FlowNetwork> make_flow_network();

}  // namespace gapsim
