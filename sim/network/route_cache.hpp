#pragma once

#include <span>
#include <vector>

#include "sim/platform/topology.hpp"

namespace gapsim {

/// The routes that a replay has used. Finding one through SimGrid takes longer than a whole
/// message.
class RouteCache {
 public:
  /// As Route.
  struct Known {
    std::span<const Hop> hops;
    TimePerByte slowest;
    Duration extra_latency{};
  };

  /// Its hops are valid until the next call.
  Known find(const Topology& topology, NodeId from, NodeId to) {
    const std::uint64_t ends =
        static_cast<std::uint64_t>(from) << 32U | static_cast<std::uint64_t>(to);
    const Slot* slot = &slot_for(ends);
    if (slot->ends == unused) [[unlikely]] {
      topology.find_route(from, to, found_);
      slot = &remember(ends);
    }
    return {{hops_.data() + slot->first_hop, slot->hop_count}, slot->slowest, slot->extra_latency};
  }

 private:
  /// No route leads from node 0 to itself.
  static constexpr std::uint64_t unused = 0;

  struct Slot {
    std::uint64_t ends = unused;
    std::uint32_t first_hop = 0;
    std::uint32_t hop_count = 0;
    TimePerByte slowest;
    Duration extra_latency{};
  };

  Slot& slot_for(std::uint64_t ends) {
    for (std::size_t at = (ends * 0x9e3779b97f4a7c15) >> 40U;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.ends == ends || slot.ends == unused) {
        return slot;
      }
    }
  }

  const Slot& remember(std::uint64_t ends);

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t used_ = 0;
  std::vector<Hop> hops_;
  Route found_;
};

}  // namespace gapsim
