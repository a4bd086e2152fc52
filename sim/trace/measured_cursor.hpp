#pragma once

#include <span>

#include "sim/trace/cursor.hpp"

namespace gapsim {

/// Turns a rank's own clock into the reference clock, along the line through its first and last
/// offsets.
class ClockMap {
 public:
  explicit ClockMap(std::span<const ClockOffset> offsets);

  [[nodiscard]] Nanoseconds operator()(Nanoseconds local) const;
  [[nodiscard]] Nanoseconds offset() const { return first_.offset; }
  /// How fast the offset grows: 50e-6 is 50 ppm.
  [[nodiscard]] double drift() const { return drift_; }

 private:
  ClockOffset first_;
  double drift_ = 0;
};

/// A Cursor that also tells when each call started and ended, on the reference clock. Both are
/// zero in a trace that was not measured.
class MeasuredCursor {
 public:
  MeasuredCursor(const Trace& trace, Rank rank);

  const Call* next();

  [[nodiscard]] Nanoseconds compute() const { return calls_.compute(); }
  [[nodiscard]] CallNumber number() const { return calls_.number(); }
  [[nodiscard]] Nanoseconds start() const { return clock_(start_); }
  [[nodiscard]] Nanoseconds end() const { return clock_(end_); }

 private:
  void load_block();

  Cursor calls_;
  ClockMap clock_;
  ByteBuffer times_;
  const std::uint8_t* next_duration_ = nullptr;
  Nanoseconds start_{};
  Nanoseconds end_{};
};

}  // namespace gapsim
