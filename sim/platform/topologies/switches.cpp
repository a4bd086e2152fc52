// Stars joined by uplinks. Two switches share one cable; more each have a cable to a central
// switch.

#include <fmt/core.h>

#include "sim/platform/topologies/registry.hpp"
#include "sim/platform/topologies/star.hpp"

namespace gapsim {
namespace {

class Switches final : public Topology {
 public:
  Switches(const TopologySection& section, NodeId nodes_per_switch)
      : ports_{make_star(section.link_rate())},
        first_uplink_{2 * static_cast<LinkId>(section.nodes)},
        nodes_per_switch_{nodes_per_switch},
        one_cable_{section.nodes <= 2 * nodes_per_switch},
        uplink_rate_{parse_bandwidth(section.field.at("uplink", "10Gbps").typed())},
        latency_{section.link_latency()} {}

  void find_route(NodeId from, NodeId to, Route& route) const override {
    ports_->find_route(from, to, route);
    const auto source = static_cast<LinkId>(from / nodes_per_switch_);
    const auto target = static_cast<LinkId>(to / nodes_per_switch_);
    if (source == target) {
      return;
    }
    route.hops.insert(route.hops.end() - 1, {first_uplink_ + 2 * source, uplink_rate_});
    if (!one_cable_) {
      route.hops.insert(route.hops.end() - 1, {first_uplink_ + 2 * target + 1, uplink_rate_});
    }
    route.slowest = std::max(route.slowest, uplink_rate_);
    if (nodes_per_switch_ > 1) {
      route.extra_latency = (one_cable_ ? 1 : 2) * latency_;
    }
  }

  [[nodiscard]] bool is_transparent(TimePerByte rate) const override {
    return ports_->is_transparent(rate) && uplink_rate_ <= rate && latency_ == 0s;
  }

  [[nodiscard]] std::string link_name(LinkId link) const override {
    return link < first_uplink_ ? ports_->link_name(link)
                                : fmt::format("switch {} uplink {}", (link - first_uplink_) / 2,
                                              link % 2 == 0 ? "out" : "in");
  }

 private:
  std::shared_ptr<const Topology> ports_;
  LinkId first_uplink_;
  NodeId nodes_per_switch_;
  bool one_cable_;
  TimePerByte uplink_rate_;
  Duration latency_;
};

}  // namespace

Wiring read_switches(const TopologySection& section) {
  section.field.allow_keys({"kind", "count", "nodes_per_switch", "uplink", "bandwidth", "latency"});
  const auto read = [](const Field& field) { return parse_integer(field.typed(), 1, max_nodes); };
  const Field* stated = section.field.find("nodes_per_switch");
  const std::int64_t count = stated == nullptr || section.field.find("count") != nullptr
                                 ? read(section.field.at("count", "2"))
                                 : max_nodes;
  const std::int64_t each = stated == nullptr ? (section.nodes + count - 1) / count : read(*stated);
  section.require_room(count * each);
  return {std::make_shared<Switches>(section, static_cast<NodeId>(each))};
}

}  // namespace gapsim
