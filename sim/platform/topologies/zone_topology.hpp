#pragma once

#include <mutex>

#include "sim/platform/simgrid_module.hpp"
#include "sim/platform/topologies/registry.hpp"

namespace gapsim {

/// A topology whose routes come from a SimGrid zone, which is built when the first is asked for.
class ZoneTopology : public Topology {
 public:
  void find_route(NodeId from, NodeId to, Route& route) const override;
  [[nodiscard]] bool is_transparent(TimePerByte rate) const override;

 protected:
  explicit ZoneTopology(const TopologySection& section);

  [[nodiscard]] const Zone& zone() const;

 private:
  [[nodiscard]] virtual const Zone& build_zone() const = 0;
  /// Overwrites `links`. By default, the zone's own route.
  virtual void find_links(NodeId from, NodeId to, std::vector<ZoneLink>& links) const;

  TimePerByte rate_;
  Duration latency_;
  mutable std::once_flag zone_built_;
  mutable const Zone* zone_ = nullptr;
  mutable std::once_flag nearest_found_;
  mutable std::int64_t nearest_hops_ = 0;
};

/// As a double, which cannot overflow.
double product(const Counts& counts);

/// Refuses a shape that holds too few nodes or too many, or that needs more `links_built` in
/// SimGrid than fit in about a gigabyte.
void check_zone_size(const TopologySection& section, double nodes, double links_built);

}  // namespace gapsim
