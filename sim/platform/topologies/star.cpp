#include "sim/platform/topologies/star.hpp"

#include <fmt/core.h>

#include "sim/platform/topologies/registry.hpp"

namespace gapsim {
namespace {

class Star final : public Topology {
 public:
  explicit Star(TimePerByte rate) : rate_{rate} {}

  void find_route(NodeId from, NodeId to, Route& route) const override {
    route.hops.assign({{link_out_of(from), rate_}, {link_into(to), rate_}});
    route.slowest = rate_;
    route.extra_latency = {};
  }

  [[nodiscard]] bool is_transparent(TimePerByte rate) const override { return rate_ <= rate; }

  [[nodiscard]] std::string link_name(LinkId link) const override {
    return fmt::format("node {} {}", link / 2, link % 2 == 0 ? "out" : "in");
  }

 private:
  TimePerByte rate_;
};

}  // namespace

std::shared_ptr<const Topology> make_star(TimePerByte rate) { return std::make_shared<Star>(rate); }

Wiring read_star(const TopologySection& section) {
  section.field.allow_keys({"kind", "bandwidth", "latency"});
  // The latency is only checked: every two nodes are nearest, so L covers all of it.
  static_cast<void>(section.link_latency());
  return {section.field.find("bandwidth") == nullptr ? nullptr : make_star(section.link_rate())};
}

}  // namespace gapsim
