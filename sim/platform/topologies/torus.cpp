// SimGrid's torus, routed one dimension after another by the shorter way round. The first dimension
// varies fastest in a node's number. SimGrid's torus has no link into a node, so one is added that
// runs at the network's rate.

#include <fmt/core.h>

#include "sim/platform/topologies/star.hpp"
#include "sim/platform/topologies/zone_topology.hpp"

namespace gapsim {
namespace {

class Torus final : public ZoneTopology {
 public:
  Torus(const TopologySection& section, Counts dimensions)
      : ZoneTopology{section},
        dimensions_{std::move(dimensions)},
        interfaces_{make_star(section.wire_rate)},
        first_cable_{2 * static_cast<LinkId>(product(dimensions_))} {}

  void find_route(NodeId from, NodeId to, Route& route) const override {
    thread_local Route ends;
    interfaces_->find_route(from, to, ends);
    ZoneTopology::find_route(from, to, route);
    for (Hop& hop : route.hops) {
      hop.link += first_cable_;
    }
    route.hops.insert(route.hops.begin(), ends.hops.front());
    route.hops.push_back(ends.hops.back());
    route.slowest = std::max(route.slowest, ends.slowest);
  }

  [[nodiscard]] bool is_transparent(TimePerByte rate) const override {
    return interfaces_->is_transparent(rate) && ZoneTopology::is_transparent(rate);
  }

  [[nodiscard]] std::string link_name(LinkId link) const override {
    if (link < first_cable_) {
      return interfaces_->link_name(link);
    }
    const LinkId cable = (link - first_cable_) / 2;
    const auto node = static_cast<unsigned>(cable / dimensions_.size());
    const auto dimension = dimensions_.begin() + static_cast<int>(cable % dimensions_.size());
    const auto stride = static_cast<unsigned>(product({dimensions_.begin(), dimension}));
    const bool wraps = node / stride % *dimension == *dimension - 1;
    const unsigned next = wraps ? node - (*dimension - 1) * stride : node + stride;
    const bool forward = link % 2 == 0;
    return fmt::format("torus {} to {}", forward ? node : next, forward ? next : node);
  }

 private:
  [[nodiscard]] const Zone& build_zone() const override {
    return simgrid_module().torus(dimensions_);
  }

  Counts dimensions_;
  std::shared_ptr<const Topology> interfaces_;
  LinkId first_cable_;
};

}  // namespace

Wiring read_torus(const TopologySection& section) {
  section.field.allow_keys({"kind", "dimensions", "bandwidth", "latency"});
  Counts dimensions = section.counts("dimensions", "[8, 8, 4]");
  std::erase(dimensions, 1);  // SimGrid would join each node to itself.
  const double nodes = product(dimensions);
  check_zone_size(section, nodes, 2 * nodes * static_cast<double>(dimensions.size()));
  return {std::make_shared<Torus>(section, std::move(dimensions))};
}

}  // namespace gapsim
