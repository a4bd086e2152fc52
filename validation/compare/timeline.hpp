#pragma once

#include "validation/compare/comparison.hpp"

namespace gapsim::validation {

/// The real run and the prediction side by side, in bounded space. Of a large run it holds some
/// ranks, their calls in a few windows of time, and for the rest only how busy they were.
struct Timeline {
  static constexpr std::size_t columns = 768;

  /// One for the real run, and one for the prediction.
  template <class Value>
  using Both = std::array<Value, 2>;

  struct Span {
    CallNumber number = 0;
    std::uint16_t function = 0;
    Operation purpose = Operation::local;
    std::optional<Bytes> size;
    Both<Period> time;
  };

  struct Row {
    Rank rank = 0;
    std::vector<Span> spans;
  };

  /// From the call that sends to the call that receives, each as a row and a span in it.
  using Arrow = std::array<std::size_t, 4>;

  /// The share of each column that each row spends computing, from the start of the run.
  struct Raster {
    Duration length{};
    Both<std::vector<float>> computing;
  };

  std::vector<Row> rows;
  std::vector<Arrow> arrows;
  std::vector<Raster> rasters;  ///< The whole run first.
  Duration opening{};           ///< A first stretch that is short enough to take in.
  bool every_call = true;
};

/// Replays once more. It keeps the given ranks, and the calls from the given times on.
Timeline record_timeline(const Comparison& comparison, std::span<const Rank> ranks,
                         std::vector<Duration> moments, const Progress& progress = {});

}  // namespace gapsim::validation
