#include "sim/platform/topologies/zone_topology.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text.hpp"

namespace gapsim {

ZoneTopology::ZoneTopology(const TopologySection& section)
    : rate_{section.link_rate()}, latency_{section.link_latency()} {}

void ZoneTopology::find_route(NodeId from, NodeId to, Route& route) const {
  thread_local std::vector<ZoneLink> links;
  std::call_once(nearest_found_, [&] {
    find_links(0, 1, links);
    nearest_hops_ = std::ssize(links);
  });
  find_links(from, to, links);
  route.hops.clear();
  route.slowest = {};
  for (const ZoneLink& link : links) {
    route.hops.push_back({link.index, {rate_.picoseconds / link.width}});
    route.slowest = std::max(route.slowest, route.hops.back().rate);
  }
  route.extra_latency = latency_ * (std::ssize(links) - nearest_hops_);
}

bool ZoneTopology::is_transparent(TimePerByte rate) const {
  return rate_ <= rate && latency_ == 0s;
}

const Zone& ZoneTopology::zone() const {
  std::call_once(zone_built_, [this] { zone_ = &build_zone(); });
  return *zone_;
}

void ZoneTopology::find_links(NodeId from, NodeId to, std::vector<ZoneLink>& links) const {
  zone().find_route(from, to, links);
}

double product(const Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), 1.0, std::multiplies{});
}

void check_zone_size(const TopologySection& section, double nodes, double links_built) {
  constexpr std::int64_t max_links_built = 1 << 21;
  if (nodes > max_nodes || links_built > max_links_built) {
    section.field.refuse(fmt::format("goes past the limit of {} nodes or {} links in SimGrid",
                                     with_commas(max_nodes), with_commas(max_links_built)),
                         "make it smaller, or use 'kind: switches', which has no such limit");
  }
  section.require_room(static_cast<std::int64_t>(nodes));
}

}  // namespace gapsim
