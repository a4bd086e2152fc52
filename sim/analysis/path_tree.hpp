#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

enum class PathPart : std::uint8_t { computation, overhead, latency, gap, wire, contention, idle };

constexpr std::array<std::string_view, 7> path_part_names{"computation", "o",          "L",   "g",
                                                          "G",           "contention", "idle"};

/// Time by what it was spent on.
struct PathParts {
  std::array<Duration, path_part_names.size()> times{};

  Duration& operator[](PathPart part) { return times[static_cast<std::size_t>(part)]; }
  Duration operator[](PathPart part) const { return times[static_cast<std::size_t>(part)]; }
  [[nodiscard]] Duration total() const;
};

/// The chain of causes that ends with the run. A message counts for the rank that sent it.
struct CriticalPath {
  PathParts parts;
  std::map<Rank, PathParts> by_rank;
  std::map<std::int32_t, PathParts> by_phase;
};

/// Paths from the start of a run, which share their beginnings. A path never changes: extending it
/// gives another.
class PathTree {
 public:
  /// Zero is the empty path.
  using Path = std::uint32_t;

  /// Whose time a stretch is.
  struct Owner {
    Rank rank = 0;
    std::int32_t phase = 0;

    friend auto operator<=>(const Owner&, const Owner&) = default;
  };

  [[nodiscard]] Duration end(Path path) const { return stretches_[path].end; }

  /// Nothing is added to a path that reaches `until` already.
  Path extend(Path path, Owner owner, PathPart part, Duration until) {
    if (until <= end(path)) {
      return path;
    }
    stretches_.push_back({until, path, owner, part});
    return static_cast<Path>(stretches_.size() - 1);
  }
  /// Leaves out whatever comes after `until`.
  Path cut(Path path, Duration until);

  [[nodiscard]] std::size_t size() const { return stretches_.size(); }
  /// Forgets all but the `kept` paths, which it renumbers, and sums up like stretches between their
  /// forks. The tree's size then no longer depends on how long they are.
  void compact(const std::vector<Path*>& kept);

  [[nodiscard]] CriticalPath summarise(Path path) const;

 private:
  struct Stretch {
    Duration end{};
    Path before = 0;
    Owner owner;
    PathPart part = PathPart::computation;
  };

  std::vector<Stretch> stretches_{1};
};

}  // namespace gapsim
