#include "capture/pmpi/timeline/clock.hpp"

#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace gapsim::pmpi {
namespace {

/// Readings good to about 20 ns then give the rate to a few parts per million.
constexpr Nanoseconds shortest_calibration = 10ms;

bool kernel_trusts_counter() {
  std::string source;
  std::ifstream{"/sys/devices/system/clocksource/clocksource0/current_clocksource"} >> source;
  return source == "tsc";
}

}  // namespace

Clock::Clock() : origin_{read_both()} {}

Nanoseconds Clock::kernel_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

Clock::Reading Clock::read_both() {
  Reading best;
  std::uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 16; ++attempt) {
    const std::uint64_t before = counter();
    const Nanoseconds time = kernel_time();
    const std::uint64_t width = counter() - before;
    if (width < narrowest) {
      narrowest = width;
      best = {before + width / 2, time};
    }
  }
  return best;
}

void Clock::calibrate() {
  if (origin_.ticks == 0 || !kernel_trusts_counter()) {
    return;
  }
  std::this_thread::sleep_for(origin_.time + shortest_calibration - kernel_time());
  const Reading last = read_both();
  scale_ = std::llround(std::ldexp(static_cast<double>((last.time - origin_.time).count()), 32) /
                        static_cast<double>(last.ticks - origin_.ticks));
  origin_ = last;
}

}  // namespace gapsim::pmpi
