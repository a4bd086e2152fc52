#pragma once

#include <string>
#include <vector>

#include "sim/analysis/journal.hpp"
#include "sim/analysis/parallel.hpp"
#include "sim/platform/platform.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

constexpr std::size_t max_study_runs = 100'000;

/// A platform value, and what it is set to in turn.
struct Variation {
  std::string key;
  std::vector<std::string> values;
};

/// "network.L=1us..100us".
Variation parse_variation(std::string_view text);

/// Every platform with every combination of values is a point; the last variation varies fastest.
struct Study {
  std::vector<std::string> platforms;
  std::vector<std::string> overrides;
  std::vector<Variation> variations;
  std::string mapping;
  int seeds = 0;  ///< Runs with noise at each point. Zero for one run without.

  [[nodiscard]] std::size_t points() const;
  [[nodiscard]] std::size_t runs_a_point() const { return std::max(seeds, 1); }
  /// Which platform, and then which value of each variation.
  [[nodiscard]] std::vector<std::size_t> choices(std::size_t point) const;
  [[nodiscard]] Platform platform_at(std::size_t point) const;

  /// Whether any point that loads has noise.
  [[nodiscard]] bool has_noise() const;

  /// Refuses too many runs, and a platform or value with which no point loads.
  void check() const;
  /// Changes with whatever the results depend on.
  [[nodiscard]] std::uint64_t fingerprint(const Trace& trace,
                                          const std::filesystem::path& stored_at,
                                          NetworkModel network) const;
};

/// This process among those that a launcher started.
struct Crew {
  int member = 0;
  int size = 1;

  /// From the environment of mpirun or srun.
  static Crew launched();
};

struct PointResult {
  std::string error;  ///< Empty unless it failed.
  RunResult median;   ///< Of each value on its own.
  Duration low{};     ///< 95% of the seeds' times lie between these.
  Duration high{};
};

struct StudyResults {
  std::vector<PointResult> points;  ///< Only for the crew's first member.
  std::size_t resumed = 0;          ///< Runs that the journal had at the start.
};

/// Each member takes its share of the runs that the journal lacks. The first then takes whatever is
/// still missing, so that it never waits for another, nor depends on one.
StudyResults run_study(const Study& study, const Trace& trace, StudyJournal& journal,
                       const Workforce& workforce = {}, Crew crew = {});

}  // namespace gapsim
