#include "sim/network/paths.hpp"

#include "sim/base/error.hpp"

namespace gapsim {
namespace {

bool fits(TimePerByte rate, Bytes size) {
  return std::abs(rate.picoseconds) * static_cast<double>(count(size)) <
         static_cast<double>(horizon.count()) / 8;
}

Medium medium_of(const Transport& transport, TimePerByte shared_rate) {
  const TimePerByte rate = transport.wire_rate();
  const auto wire_time = [&](Bytes size) { return fits(rate, size) ? rate * size : horizon / 8; };
  return {&transport, wire_time(transport.burst), wire_time(transport.send_buffer), shared_rate};
}

}  // namespace

void throw_beyond_horizon(const Platform& platform) {
  throw InputError{{platform.source},
                   "the simulated run passes 53 days, the most that gapsim's clock can hold",
                   "check the units of the platform's speeds, or simulate one --phase"};
}

Paths::Paths(const Platform& platform)
    : platform_{platform},
      transparent_{platform.topology == nullptr ||
                   platform.topology->is_transparent(platform.between_nodes.wire_rate())},
      media_{medium_of(platform.between_nodes, {}),
             medium_of(platform.within_node, platform.memory_rate)} {}

void Paths::work_out(const Medium& medium, Bytes size, Known& known) const {
  const TimePerByte wire_rate = medium.transport->wire_rate();
  if (!fits(wire_rate, size)) {
    throw_beyond_horizon(platform_);
  }
  const Transport& transport = *medium.transport;
  PathCost& cost =
      *new (&known.cost) PathCost{transport.cost(size), after_first_byte(size), medium.burst,
                                  medium.burst + medium.buffer, transport.is_inline(size)};
  if (wire_rate * cost.load > cost.wire) {
    cost.load = Bytes{
        static_cast<std::uint64_t>(static_cast<double>(cost.wire.count()) / wire_rate.picoseconds)};
  }
  limit_to(medium.shared_rate, cost);
  known.size = size;
}

Duration Paths::self_copy(Bytes size) const {
  if (!fits(platform_.self_copy_rate, size)) {
    throw_beyond_horizon(platform_);
  }
  return platform_.self_copy_rate * size;
}

void Paths::limit_to(TimePerByte rate, PathCost& cost) const {
  if (!fits(rate, cost.load)) {
    throw_beyond_horizon(platform_);
  }
  const Duration slower_by = std::max(rate * cost.load - cost.wire, Duration::zero());
  cost.wire += slower_by;
  cost.gap += slower_by;
}

const PathCost& Paths::along_route(NodeId from, NodeId to, const PathCost& nearest) {
  const RouteCache::Known way = route(from, to);
  routed_ = nearest;
  routed_.latency += way.extra_latency;
  limit_to(way.slowest, routed_);
  return routed_;
}

}  // namespace gapsim
