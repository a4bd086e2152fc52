#include "capture/pmpi/timeline/requests.hpp"

#include <algorithm>
#include <utility>

namespace gapsim::pmpi {
namespace {
/// Bounds the search by address, which finds nothing if the program copies its handles.
constexpr int most_alike_searched = 32;
}  // namespace

Requests::Place Requests::locate(Handle handle, const void* address) {
  Place oldest;
  int alike = 0;
  for (Place at{blocking, chain_of(handle).first};
       at.slot != blocking && alike < most_alike_searched; at = {at.slot, (*this)[at.slot].next}) {
    const Pending& pending = (*this)[at.slot];
    if (pending.handle != handle) {
      continue;
    }
    if (pending.address == address) {
      return at;
    }
    if (alike++ == 0) {
      oldest = at;
    }
  }
  return oldest;
}

RequestSlot Requests::take(Handle handle, const void* address) {
  const auto [before, slot] = locate(handle, address);
  if (slot != blocking) {
    Chain& chain = chain_of(handle);
    (before == blocking ? chain.first : (*this)[before].next) = (*this)[slot].next;
    if (chain.last == slot) {
      chain.last = before;
    }
  }
  return slot;
}

void Requests::grow() {
  used_.resize(std::max<std::size_t>(1, 2 * used_.size()));
  pending_.resize(used_.size() * 64);
  for (const Chain& chain : std::exchange(chains_, std::vector<Chain>(2 * pending_.size()))) {
    for (RequestSlot slot = chain.first; slot != blocking;) {
      const Pending& moved = (*this)[slot];
      const RequestSlot next = moved.next;
      bind(slot, moved.handle, moved.address);
      slot = next;
    }
  }
}

}  // namespace gapsim::pmpi
