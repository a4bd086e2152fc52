#pragma once

#include <string>
#include <vector>

#include "sim/analysis/energy.hpp"
#include "sim/analysis/parallel.hpp"

namespace gapsim {

/// An algorithm, and the size of its segments if it is to pipeline.
struct Contender {
  AlgorithmId algorithm = 0;
  Bytes segment{};

  /// "pipeline" or "pipeline:8KiB".
  [[nodiscard]] std::string name() const;
};

struct CollectiveCost {
  Duration time{};
  std::optional<Energy> energy;
};

/// One operation on some ranks at one size.
struct CollectiveRace {
  Rank ranks = 0;
  Bytes size{};
  std::vector<CollectiveCost> costs;  ///< Of each contender.
  CollectiveCost own_choice;          ///< By the platform's rules.
  Duration open_mpi_time{};           ///< By Open MPI's built-in rules.

  [[nodiscard]] std::size_t fastest() const;
};

struct CollectiveSurvey {
  std::string operation;
  std::vector<Contender> contenders;
  std::vector<CollectiveRace> races;  ///< Ascending by ranks, and then by size.
};

struct SurveyPlan {
  std::vector<std::string> operations;
  std::vector<std::string> algorithms;  ///< As Contender::name(); none for all.
  std::vector<Rank> ranks;
  std::vector<Bytes> sizes;
  int calls = 1;  ///< In a row. Costs are those of one.
  std::string mapping;
};

/// Replays each operation with each of its algorithms, all ranks starting together.
std::vector<CollectiveSurvey> survey_collectives(const Platform& platform, SurveyPlan plan,
                                                 const Workforce& workforce = {});

}  // namespace gapsim
