#pragma once

#include <sched.h>

#include <chrono>
#include <thread>

namespace gapsim::benchmark {

/// Seconds since the first call.
inline double now() {
  static const auto origin = std::chrono::steady_clock::now();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - origin}.count();
}

/// Stays awake, as a computing rank does. A long wait gives way to a peer on the same core.
inline void compute_for(double seconds) {
  const double end = now() + seconds;
  for (double left = seconds; left > 0; left = end - now()) {
    if (left > 20e-6) {
      sched_yield();
    }
  }
}

inline void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
}

}  // namespace gapsim::benchmark
