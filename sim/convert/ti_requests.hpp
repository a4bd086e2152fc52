#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/trace/format/call.hpp"

namespace gapsim::formats::ti {

/// All that the text says of a request.
struct Envelope {
  Rank source = 0;
  Rank destination = 0;
  std::int32_t tag = 0;

  friend auto operator<=>(const Envelope&, const Envelope&) = default;
};

/// A rank's pending requests. A wait means the oldest with its envelope.
class Requests {
 public:
  void add(const Envelope& envelope, RequestSlot slot) { pending_.emplace(envelope, slot); }

  std::optional<RequestSlot> take_oldest(const Envelope& envelope) {
    const auto oldest = pending_.lower_bound(envelope);
    if (oldest == pending_.end() || oldest->first != envelope) {
      return std::nullopt;
    }
    return pending_.extract(oldest).mapped();
  }

  void take_all(std::vector<std::int64_t>& slots) {
    slots.clear();
    for (const auto& [envelope, slot] : pending_) {
      slots.push_back(slot);
    }
    pending_.clear();
  }

  [[nodiscard]] std::size_t size() const { return pending_.size(); }

 private:
  std::multimap<Envelope, RequestSlot> pending_;
};

}  // namespace gapsim::formats::ti
