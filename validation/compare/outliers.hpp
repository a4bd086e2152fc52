#pragma once

#include <array>
#include <vector>

#include "validation/compare/measured_calls.hpp"

namespace gapsim::validation {

/// A computation or a call that took far longer than others at its site.
struct Outlier {
  Rank rank = 0;
  Duration end{};
  Duration length{};  ///< Of the computation, or the call's excess over the model.
  bool in_call = false;
  Operation purpose = Operation::local;
  std::uint16_t function = 0;
  std::uint32_t site = 0;
};

/// Keeps the longest computations and excesses of a run, and what is usual at each site.
class OutlierSearch {
 public:
  explicit OutlierSearch(Duration run) : floor_{run / 2000} {}

  void add(Rank rank, const MeasuredCall& call, std::uint32_t site, Duration excess);
  /// In the order of their starts.
  [[nodiscard]] std::vector<Outlier> outliers() const;

 private:
  /// Counts lengths by powers of two.
  using Histogram = std::array<std::uint64_t, 64>;

  void consider(const Outlier& candidate);

  Duration floor_;
  // Each of these has one entry for computations and one for calls.
  std::vector<std::array<Histogram, 2>> usual_;
  std::array<std::vector<Outlier>, 2> longest_;
};

}  // namespace gapsim::validation
