#include "sim/platform/simgrid/routes.hpp"

#include <simgrid/kernel/routing/DragonflyZone.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Host.hpp>

#include <algorithm>

namespace gapsim {
namespace {

namespace s4u = simgrid::s4u;
using Links = std::vector<s4u::Link*>;

/// After a hop inside a chassis, SimGrid goes on as if it stood in chassis 0. For a route that
/// suffers from this, returns a host on the router that the hop really reaches.
const s4u::Host* dragonfly_turn(const s4u::Host& from, const s4u::Host& to,
                                const std::vector<s4u::Host*>& zone_hosts) {
  const auto* zone = from.get_netpoint()->get_englobing_zone();
  const auto* dragonfly = dynamic_cast<const simgrid::kernel::routing::DragonflyZone*>(zone);
  if (dragonfly == nullptr || zone != to.get_netpoint()->get_englobing_zone()) {
    return nullptr;
  }
  const auto source = dragonfly->rankId_to_coords(from.get_netpoint()->id());
  const auto target = dragonfly->rankId_to_coords(to.get_netpoint()->id());
  if (source.group != target.group || source.chassis == 0 || source.blade == target.blade) {
    return nullptr;
  }
  const auto nodes_per_router = dragonfly->rankId_to_coords(zone_hosts.size() - 1).node + 1;
  const auto first_in_chassis =
      from.get_netpoint()->id() - source.node - source.blade * nodes_per_router;
  return zone_hosts[first_in_chassis + target.blade * nodes_per_router + target.node];
}

Links::iterator after(Links& links, std::string_view prefix) {
  return 1 + std::ranges::find_if(links, [&](const s4u::Link* link) {
           return link->get_name().starts_with(prefix);
         });
}

}  // namespace

void find_simgrid_route(const s4u::Host& from, const s4u::Host& to,
                        const std::vector<s4u::Host*>& zone_hosts, Links& links, double& latency) {
  links.clear();
  latency = 0;
  from.route_to(&to, links, &latency);
  const s4u::Host* turn = dragonfly_turn(from, to, zone_hosts);
  if (turn == nullptr) {
    return;
  }
  if (turn == &to) {
    links.erase(after(links, "green"), after(links, "black"));
  } else {
    Links onward;
    turn->route_to(&to, onward, nullptr);
    links.erase(after(links, "green"), links.end());
    links.insert(links.end(), after(onward, "local"), onward.end());
  }
  latency = 0;
  for (const s4u::Link* link : links) {
    latency += link->get_latency();
  }
}

}  // namespace gapsim
