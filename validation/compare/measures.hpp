#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "sim/base/text.hpp"

namespace gapsim::validation {

/// How far `predicted` lies above `measured`: 0.05 is 5%.
inline double relative_error(Duration predicted, Duration measured) {
  return Seconds{predicted - measured} / std::max(measured, Duration{1});
}

/// "12.35 ms".
std::string time_text(Seconds time);
/// "+12.35 ms".
std::string signed_text(Seconds time);
/// "+1.2%" for 0.012.
std::string error_text(double error);

/// Sizes fall into classes by powers of two: 0, 1, 2 to 3, 4 to 7, ...
constexpr std::size_t size_classes = 65;
constexpr std::size_t size_class(Bytes size) { return std::bit_width(count(size)); }

/// The smallest and largest of some sizes.
struct SizeRange {
  Bytes smallest{UINT64_MAX};
  Bytes largest{};

  void add(Bytes size) { add({size, size}); }
  void add(const SizeRange& more) {
    smallest = std::min(smallest, more.smallest);
    largest = std::max(largest, more.largest);
  }
  [[nodiscard]] bool empty() const { return smallest > largest; }
  /// "8 KiB", or "8 KiB to 12 KiB".
  [[nodiscard]] std::string text() const;
};

/// A stretch of the measured run, which grows to hold what is added.
struct Period {
  Duration from = Duration::max();
  Duration to{};

  void add(const Period& more) {
    from = std::min(from, more.from);
    to = std::max(to, more.to);
  }
  [[nodiscard]] bool empty() const { return from > to; }
};

/// Cuts a run into equal bins. Times outside it fall into the first or the last.
class TimeBins {
 public:
  TimeBins(Duration run, std::size_t bins)
      : bins_{bins}, width_{std::max<std::int64_t>(run.count(), 0) / std::int64_t(bins) + 1} {}

  [[nodiscard]] std::size_t size() const { return bins_; }
  [[nodiscard]] Duration width() const { return width_; }
  [[nodiscard]] Duration start(std::size_t bin) const { return width_ * std::int64_t(bin); }
  [[nodiscard]] std::size_t of(Duration time) const {
    const double bin = static_cast<double>(time.count()) * per_picosecond_;
    return std::min(static_cast<std::size_t>(static_cast<std::int64_t>(std::max(bin, 0.0))),
                    bins_ - 1);
  }

  /// Calls `add(bin, share)` with the share of a period that lies in each bin.
  template <class Add>
  void spread(Duration from, Duration to, Add add) const {
    const std::size_t first = of(from);
    const std::size_t last = of(to);
    if (first >= last) {
      add(last, 1.0);
      return;
    }
    for (std::size_t bin = first; bin <= last; ++bin) {
      add(bin, Seconds{(bin == last ? to : start(bin + 1)) - (bin == first ? from : start(bin))} /
                   (to - from));
    }
  }

 private:
  std::size_t bins_;
  Duration width_;
  double per_picosecond_ = 1 / static_cast<double>(width_.count());
};

}  // namespace gapsim::validation
