#pragma once

#include <cstdint>

#include "sim/base/units.hpp"

namespace gapsim::pmpi {

/// CLOCK_MONOTONIC. Where the kernel derives it from the time-stamp counter, the counter is read
/// directly, at a third of the cost. Copies agree exactly, in any process of the machine.
class Clock {
 public:
  /// Takes the first of the two readings that give the counter's rate.
  Clock();
  /// Takes the second. Until then, now() asks the kernel.
  void calibrate();

  [[nodiscard]] Nanoseconds now() const {
    if (scale_ == 0) {
      return kernel_time();
    }
    __extension__ using Wide = __int128;
    const auto ticks = static_cast<std::int64_t>(counter() - origin_.ticks);
    return origin_.time + Nanoseconds{static_cast<std::int64_t>((Wide{ticks} * scale_) >> 32)};
  }

  static Nanoseconds kernel_time();

 private:
  struct Reading {
    std::uint64_t ticks = 0;
    Nanoseconds time{};
  };

  static std::uint64_t counter() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }
  static Reading read_both();

  Reading origin_;
  std::int64_t scale_ = 0;  ///< Nanoseconds in 2^32 ticks.
};

}  // namespace gapsim::pmpi
