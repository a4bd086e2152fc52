#pragma once

#include <string>
#include <vector>

#include "validation/compare/comparison.hpp"

namespace gapsim::validation {

/// A named share of the error. Times are sums over the ranks, divided by their number.
struct Part {
  std::string name;
  std::uint64_t calls = 0;
  Seconds measured{};
  Seconds error{};
  Seconds own{};  ///< The error that arises here. The rest is waiting for errors elsewhere.
};

/// Its name, calls, measured time, error and own error, for a table.
std::vector<std::string> part_cells(const Part& part);

constexpr std::array<std::string_view, 5> split_names{"operation", "size", "phase", "rank", "site"};

/// One way to split the error: its parts add up to all of it. The largest come first.
struct Split {
  std::string by;  ///< One of split_names.
  std::vector<Part> parts;

  /// The same with the smaller parts joined into one.
  [[nodiscard]] Split shortened(std::size_t most) const;
};

/// `between_runs` is how much more the prediction is than that of the compared run's own trace.
std::vector<Split> split_error(const Comparison& comparison, Seconds between_runs = {});

}  // namespace gapsim::validation
