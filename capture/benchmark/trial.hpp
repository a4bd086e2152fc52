#pragma once

#include <cstdint>
#include <vector>

#include "capture/benchmark/layout.hpp"
#include "sim/fit/sample_format.hpp"

namespace gapsim::benchmark {

using fit::Experiment;

/// One run of one experiment.
struct Trial {
  Experiment experiment{};
  int bytes = 0;
  int count = 1;
  double pause = 0;
  double settle = 0;  ///< How long the link rests first, so that the message is a lone one.
  Group group{};
};

struct Reading {
  Experiment experiment{};
  double seconds = 0;
  int count = 1;
  double pause = 0;
  bool spoilt = false;  ///< A probe that began too late to show anything. It is not logged.
};

struct Buffers {
  std::vector<char> outgoing;
  std::vector<char> incoming;
};

/// The ranks that take part, the leader first.
std::vector<int> cast_of(const Trial& trial, const Layout& layout);

/// Plays this rank's part. Only the leader's readings mean anything. It began to summon the others
/// at `summoned`, so none of them has been asleep for longer than since then.
std::vector<Reading> perform(const Trial& trial, const Layout& layout, Buffers& buffers,
                             double summoned);

}  // namespace gapsim::benchmark
