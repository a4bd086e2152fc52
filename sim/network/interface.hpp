#pragma once

#include <algorithm>

#include "sim/base/units.hpp"

namespace gapsim {

/// A rank's interface as LogGP sees it: it serves one message after another. `burst` is the wire
/// time that it forgives after a pause, as a token bucket does.
class Interface {
 public:
  [[nodiscard]] Duration free_at(Duration burst) const { return paid_until_ - burst; }

  /// Takes a message that is ready at `time`, and returns when its last byte leaves.
  Duration take(Duration time, Duration wire, Duration gap, Duration burst) {
    const Duration start = std::max(time, free_at(burst));
    const Duration debt = std::max(time, paid_until_);
    paid_until_ = debt + gap;
    return std::max(start, debt + wire - burst);
  }

  /// The last message held the interface this much longer.
  void delay(Duration extra) { paid_until_ += extra; }

 private:
  Duration paid_until_{};
};

}  // namespace gapsim
