#pragma once

#include <functional>

#include "sim/engine/scenario.hpp"

namespace gapsim::test {

/// What befalls a staged run besides its platform. Each may be empty.
struct Mishaps {
  /// Time lost at the end of a rank's call, given when the call would have ended.
  std::function<Duration(Rank, const Call&, Duration end)> delay;
  /// What a rank's clock reads at a true time.
  std::function<Duration(Rank, Duration)> clock;
  std::function<std::vector<Note>(Rank)> notes;
};

/// Writes a trace whose measured times are those of a replay: a real run whose every cause is
/// known. It keeps only the world communicator.
void stage_run(const Trace& program, const Platform& reality,
               const std::filesystem::path& directory, const Mishaps& mishaps = {});

}  // namespace gapsim::test
