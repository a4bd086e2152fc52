#include "sim/network/route_cache.hpp"

#include <algorithm>
#include <utility>

namespace gapsim {
namespace {

/// Bounds the memory of an all-to-all, whose routes outnumber its ranks by far.
constexpr std::size_t max_hops = std::size_t{1} << 22U;
constexpr std::size_t max_routes = std::size_t{1} << 20U;

}  // namespace

const RouteCache::Slot& RouteCache::remember(std::uint64_t ends) {
  if (hops_.size() + found_.hops.size() > max_hops || used_ == max_routes) {
    std::ranges::fill(slots_, Slot{});
    hops_.clear();
    used_ = 0;
  }
  if (2 * ++used_ > slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.ends != unused) {
        slot_for(slot.ends) = slot;
      }
    }
  }
  Slot& slot = slot_for(ends);
  slot = {ends, static_cast<std::uint32_t>(hops_.size()),
          static_cast<std::uint32_t>(found_.hops.size()), found_.slowest, found_.extra_latency};
  hops_.insert(hops_.end(), found_.hops.begin(), found_.hops.end());
  return slot;
}

}  // namespace gapsim
