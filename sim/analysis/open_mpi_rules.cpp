#include "sim/analysis/open_mpi_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gapsim {
namespace {

/// How the file names an operation, and what size Open MPI looks its rules up by.
struct TunedOperation {
  enum class Key : std::uint8_t { size, size_times_ranks, nothing };

  std::string_view name;
  int number = 0;
  Key key = Key::size;
};

/// Scans are left out: Open MPI looks theirs up by the size of one element.
constexpr auto tuned_operations = std::to_array<TunedOperation>({
    {"allgather", 0, TunedOperation::Key::size_times_ranks},
    {"allgatherv", 1},
    {"allreduce", 2},
    {"alltoall", 3, TunedOperation::Key::size_times_ranks},
    {"alltoallv", 4, TunedOperation::Key::nothing},
    {"barrier", 6, TunedOperation::Key::nothing},
    {"bcast", 7},
    {"gather", 9, TunedOperation::Key::size_times_ranks},
    {"reduce", 11},
    {"reduce_scatter", 12, TunedOperation::Key::size_times_ranks},
    {"reduce_scatter_block", 13, TunedOperation::Key::size_times_ranks},
    {"scatter", 15, TunedOperation::Key::size_times_ranks},
});

/// Open MPI follows a rules file whether or not a reduction commutes, and most algorithms then give
/// a wrong result. The safe ones are those that it picks itself for operations that do not.
bool keeps_operands_in_order(std::string_view operation, AlgorithmId algorithm) {
  const CollectivePreset& open_mpi =
      *std::ranges::find(collective_presets(), "openmpi-4.1", &CollectivePreset::name);
  bool reduces = false;
  for (const CollectiveRule& rule : open_mpi.rules.at(*find_collective(operation))) {
    if (rule.only == CollectiveRule::Only::non_commutative) {
      reduces = true;
      if (rule.algorithm == algorithm) {
        return true;
      }
    }
  }
  return !reduces;
}

/// The rest of a rule's line: algorithm, fan-out and segment.
std::string tuned_choice(const CollectiveSurvey& survey, const CollectiveRace& race,
                         bool all_commute) {
  constexpr double worth_a_change = 0.95;
  constexpr int chains = 4;
  std::string choice = "0 0 0  # Open MPI's own choice";
  double best = worth_a_change * to_seconds(race.open_mpi_time);
  for (std::size_t index = 0; index < survey.contenders.size(); ++index) {
    const Contender& contender = survey.contenders[index];
    const AlgorithmName& algorithm = algorithm_names()[contender.algorithm];
    if (algorithm.open_mpi_number != 0 && algorithm.name != "two_proc" &&
        (all_commute || keeps_operands_in_order(survey.operation, contender.algorithm)) &&
        to_seconds(race.costs[index].time) < best) {
      best = to_seconds(race.costs[index].time);
      choice = fmt::format("{} {} {}  # {}", algorithm.open_mpi_number,
                           algorithm.name == "chain" ? chains : 0, count(contender.segment),
                           algorithm.name);
    }
  }
  return choice;
}

/// Each race's choice holds from halfway, by ratio, to the size before.
std::string size_rules(const TunedOperation& operation, const CollectiveSurvey& survey,
                       std::span<const CollectiveRace> races, bool all_commute) {
  const Rank ranks = races.front().ranks;
  if (operation.key == TunedOperation::Key::nothing) {
    races = races.last(1);
  }
  std::string lines;
  std::string before;
  for (std::size_t at = 0; at < races.size(); ++at) {
    const std::string choice = tuned_choice(survey, races[at], all_commute);
    if (choice != before) {
      const auto from = at == 0 ? 0
                                : 1 + std::llround(std::floor(
                                          std::sqrt(static_cast<double>(count(races[at - 1].size)) *
                                                    static_cast<double>(count(races[at].size)))));
      const bool total = operation.key == TunedOperation::Key::size_times_ranks;
      lines += fmt::format("    {} {}\n", from * (total ? ranks : 1), choice);
    }
    before = choice;
  }
  return fmt::format("  {} {}  # ranks from, rules\n{}", ranks, std::ranges::count(lines, '\n'),
                     lines);
}

std::string rank_rules(const TunedOperation& operation, const CollectiveSurvey& survey,
                       bool all_commute) {
  const auto untuned = [](Rank ranks) { return fmt::format("  {} 1\n    0 0 0 0\n", ranks); };
  std::vector<std::string> blocks;
  if (survey.races.front().ranks > 2) {
    blocks.push_back(untuned(1));
  }
  for (std::span left{survey.races}; !left.empty();) {
    const auto same = std::ranges::equal_range(left, left[0].ranks, {}, &CollectiveRace::ranks);
    blocks.push_back(size_rules(operation, survey, left.first(same.size()), all_commute));
    left = left.subspan(same.size());
  }
  blocks.push_back(untuned(survey.races.back().ranks + 1));
  std::string text = fmt::format("{} {}  # {}\n", operation.number, blocks.size(), operation.name);
  for (const std::string& block : blocks) {
    text += block;
  }
  return text;
}

}  // namespace

std::string open_mpi_rules_text(std::span<const CollectiveSurvey> surveys, bool all_commute) {
  std::string text;
  int operations = 0;
  for (const TunedOperation& operation : tuned_operations) {
    const auto survey = std::ranges::find(surveys, operation.name, &CollectiveSurvey::operation);
    if (survey != surveys.end()) {
      text += rank_rules(operation, *survey, all_commute);
      ++operations;
    }
  }
  return fmt::format(
      "# Written by gapsim collectives, for Open MPI 4.1:\n"
      "#   mpirun --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename "
      "FILE\n"
      "{}"
      "# A rule is: bytes from, algorithm, fan-out, segment.\n{}  # operations\n{}",
      all_commute ? "# Only for programs whose reductions all commute.\n" : "", operations, text);
}

}  // namespace gapsim
