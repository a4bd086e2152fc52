#pragma once

#include <simgrid/forward.h>

#include <vector>

namespace gapsim {

/// SimGrid's route, with its fault in dragonflies mended. Overwrites `links`. `zone_hosts` holds
/// the hosts of the source's zone, indexed by their number in it.
void find_simgrid_route(const simgrid::s4u::Host& from, const simgrid::s4u::Host& to,
                        const std::vector<simgrid::s4u::Host*>& zone_hosts,
                        std::vector<simgrid::s4u::Link*>& links, double& latency);

}  // namespace gapsim
