// SimGrid's dragonfly, with minimal routes. Within a group, the routers of a chassis are all
// joined, and so are the routers at the same place in each chassis. Router n of a group's first
// chassis holds the cable to group n.

#include <fmt/core.h>

#include <algorithm>

#include "sim/platform/topologies/star.hpp"
#include "sim/platform/topologies/zone_topology.hpp"

namespace gapsim {
namespace {

class Dragonfly final : public ZoneTopology {
 public:
  Dragonfly(const TopologySection& section, Counts sizes, Counts cables)
      : ZoneTopology{section}, sizes_{std::move(sizes)}, cables_{std::move(cables)} {}

  [[nodiscard]] std::string link_name(LinkId link) const override {
    if (link < 2 * product(sizes_)) {
      return make_star({})->link_name(link);
    }
    // SimGrid's name ends in a serial number, which depends on earlier zones, and a direction.
    std::string name = zone().link_name(link);
    name.erase(name.rfind('_', name.rfind('_') - 1));
    std::ranges::replace(name, '_', ' ');
    return fmt::format("{} ({} {})", name, link % 2 == 0 ? "up" : "down", link / 2);
  }

 private:
  [[nodiscard]] const Zone& build_zone() const override {
    return simgrid_module().dragonfly(sizes_, cables_);
  }

  Counts sizes_;
  Counts cables_;
};

}  // namespace

Wiring read_dragonfly(const TopologySection& section) {
  const Field& field = section.field;
  field.allow_keys({"kind", "groups", "chassis", "routers", "nodes_per_router", "group_cables",
                    "chassis_cables", "router_cables", "bandwidth", "latency"});
  const auto required = [&](std::string_view key) {
    return static_cast<unsigned>(parse_integer(field.at(key, "4").typed(), 1, max_nodes));
  };
  const auto optional = [&](std::string_view key) {
    return field.find(key) == nullptr ? 1 : required(key);
  };
  const Counts sizes{required("groups"), optional("chassis"), required("routers"),
                     required("nodes_per_router")};
  const double groups = sizes[0];
  const double chassis = sizes[1];
  const double routers = sizes[2];
  if (groups > routers) {
    field.find("groups")->refuse(
        fmt::format("is {}, more than the {} routers of a chassis", groups, routers),
        "raise 'routers' or lower 'groups': router n of each group holds the cable to group n");
  }
  const double nodes = product(sizes);
  check_zone_size(
      section, nodes,
      2 * nodes + groups * chassis * routers * (routers + chassis - 2) + groups * groups);
  return {std::make_shared<Dragonfly>(
      section, sizes,
      Counts{optional("group_cables"), optional("chassis_cables"), optional("router_cables")})};
}

}  // namespace gapsim
