#pragma once

#include <chrono>
#include <thread>

namespace gapsim::benchmark {

/// Seconds since the first call.
inline double now() {
  static const auto origin = std::chrono::steady_clock::now();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - origin}.count();
}

/// Stays awake, as a computing rank does. To yield would cost a time slice on a busy machine.
inline void compute_for(double seconds) {
  for (const double end = now() + seconds; now() < end;) {
  }
}

inline void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
}

}  // namespace gapsim::benchmark
