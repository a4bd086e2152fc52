#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace gapsim {

/// Simulated time, and spans of it. Reaches 106 days.
using Duration = std::chrono::duration<std::int64_t, std::pico>;
using Nanoseconds = std::chrono::nanoseconds;
/// For rates, and for sums over many ranks, which would overflow a Duration.
using Seconds = std::chrono::duration<double>;

constexpr double to_seconds(Duration time) { return Seconds{time}.count(); }

constexpr Duration round_picoseconds(double count) {
  return Duration{static_cast<std::int64_t>(count < 0 ? count - 0.5 : count + 0.5)};
}

constexpr Duration from_seconds(double seconds) { return round_picoseconds(seconds * 1e12); }

/// A process, numbered across the whole trace.
using Rank = std::int32_t;

enum class Bytes : std::uint64_t {};

constexpr std::uint64_t count(Bytes size) { return static_cast<std::uint64_t>(size); }
constexpr double to_number(Bytes size) { return static_cast<double>(count(size)); }
constexpr Bytes operator+(Bytes a, Bytes b) { return Bytes{count(a) + count(b)}; }
constexpr Bytes operator-(Bytes a, Bytes b) { return Bytes{count(a) - count(b)}; }
constexpr Bytes operator*(Bytes size, std::uint64_t times) { return Bytes{count(size) * times}; }
constexpr Bytes& operator+=(Bytes& a, Bytes b) { return a = a + b; }

/// LogGP's G, and the inverse of any bandwidth.
struct TimePerByte {
  double picoseconds = 0;

  static constexpr TimePerByte from_bytes_per_second(double rate) { return {1e12 / rate}; }
  [[nodiscard]] constexpr double bytes_per_second() const { return 1e12 / picoseconds; }
  friend constexpr auto operator<=>(TimePerByte, TimePerByte) = default;
};

constexpr Duration operator*(TimePerByte rate, Bytes size) {
  return round_picoseconds(rate.picoseconds *
                           static_cast<double>(static_cast<std::int64_t>(count(size))));
}

struct FlopRate {
  double per_second = 1e9;

  friend constexpr auto operator<=>(FlopRate, FlopRate) = default;
};

inline namespace literals {
using namespace std::chrono_literals;
constexpr Bytes operator""_B(unsigned long long size) { return Bytes{size}; }
constexpr Bytes operator""_KiB(unsigned long long size) { return Bytes{size << 10U}; }
constexpr Bytes operator""_MiB(unsigned long long size) { return Bytes{size << 20U}; }
}  // namespace literals

}  // namespace gapsim
