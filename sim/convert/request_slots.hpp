#pragma once

#include <vector>

#include "sim/base/text.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim::formats {

/// Numbers a rank's pending requests, reusing the numbers of finished ones.
class RequestSlots {
 public:
  /// If there are too many, `fail` gets a cause and a fix, and throws.
  RequestSlot take(const auto& fail) {
    if (!free_.empty()) {
      const RequestSlot slot = free_.back();
      free_.pop_back();
      return slot;
    }
    if (used_ == max_request_slot) {
      fail(counted(max_request_slot, "request") + " are pending", "wait for some of them");
    }
    return ++used_;
  }
  void give_back(std::int64_t slot) { free_.push_back(static_cast<RequestSlot>(slot)); }

 private:
  RequestSlot used_ = 0;
  std::vector<RequestSlot> free_;
};

}  // namespace gapsim::formats
