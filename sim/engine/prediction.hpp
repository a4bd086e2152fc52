#pragma once

#include <string>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

/// Where a rank's time goes. The four parts add up to its end.
struct RankTime {
  Duration end{};
  Duration computing{};
  Duration communicating{};  ///< Overheads, and transfers whose two sides were ready.
  Duration waiting{};        ///< For a partner that had not yet sent or posted.
  Duration idle{};           ///< In file accesses, sleeps and launches.
};

/// Calls of one function whose time the model does not derive.
struct UnderivedCalls {
  std::string function;
  std::uint64_t calls = 0;
  Duration per_rank{};  ///< Their recorded time, as a mean over all ranks.

  friend bool operator==(const UnderivedCalls&, const UnderivedCalls&) = default;
};

struct Prediction {
  Duration time{};  ///< Until the last rank enters MPI_Finalize.
  std::vector<RankTime> ranks;
  std::vector<UnderivedCalls> unmodelled;   ///< Took no time in the replay.
  std::vector<UnderivedCalls> as_recorded;  ///< Took their recorded time.
  /// Ranks of an incomplete trace that wait for a call that was never recorded.
  std::vector<Rank> cut_short;

  [[nodiscard]] RankTime mean() const;
  /// Those that the others wait for come first: ranks by their time spent not waiting.
  [[nodiscard]] std::vector<Rank> slowest(std::size_t most) const;
};

struct World;
/// Of a replay that has ended.
Prediction summarise(const World& world);

}  // namespace gapsim
