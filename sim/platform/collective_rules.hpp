#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

/// The operations that have a choice of algorithm, in the order of the trace's Operation.
constexpr std::array<std::string_view, 16> collective_names{
    "barrier",        "bcast",
    "gather",         "gatherv",
    "scatter",        "scatterv",
    "allgather",      "allgatherv",
    "alltoall",       "alltoallv",
    "reduce",         "allreduce",
    "reduce_scatter", "reduce_scatter_block",
    "scan",           "exscan"};

/// A position in collective_names.
constexpr std::optional<std::size_t> find_collective(std::string_view name) {
  for (std::size_t index = 0; index < collective_names.size(); ++index) {
    if (collective_names[index] == name) {
      return index;
    }
  }
  return std::nullopt;
}

/// A position in collective_algorithms.hpp.
using AlgorithmId = std::uint16_t;

struct AlgorithmName {
  std::string_view operation;
  std::string_view name;
  int open_mpi_number = 0;  ///< As in coll_tuned_bcast_algorithm; 0 if it has none.
};

std::span<const AlgorithmName> algorithm_names();
/// By name, or by Open MPI's number in decimal.
std::optional<AlgorithmId> find_algorithm(std::string_view operation, std::string_view name);

/// Uses `algorithm` for the calls that meet all its conditions.
struct CollectiveRule {
  enum class Only : std::uint8_t {
    any,
    blocking_call,
    non_blocking_call,
    non_commutative,
    in_place,
    power_of_two,  ///< Of ranks.
    few_elements,  ///< Fewer than the largest power of two within the ranks.
  };

  static constexpr Rank any_ranks = std::numeric_limits<Rank>::max();
  static constexpr Bytes any_size{std::numeric_limits<std::uint64_t>::max()};

  AlgorithmId algorithm = 0;
  Only only = Only::any;
  Rank ranks_below = any_ranks;
  Bytes size_below = any_size;   ///< Of the buffer, or of one block if the operation has blocks.
  Bytes total_below = any_size;  ///< That size times the ranks.
  Bytes segment{};               ///< For algorithms that can pipeline; zero for whole messages.

  friend bool operator==(const CollectiveRule&, const CollectiveRule&) = default;
};

/// For each of collective_names, rules of which the first that fits decides.
using RuleTable = std::array<std::vector<CollectiveRule>, collective_names.size()>;

/// The choices of one MPI library. Each operation's last rule fits every call.
struct CollectivePreset {
  std::string_view name;
  RuleTable rules;
};

/// The textbook's comes first.
std::span<const CollectivePreset> collective_presets();

/// Which algorithm serves each collective. By default, the textbook's.
struct CollectiveRules {
  const CollectivePreset* preset = collective_presets().data();
  RuleTable overrides;  ///< Tried before the preset.

  friend bool operator==(const CollectiveRules&, const CollectiveRules&) = default;
};

/// Follows a trace's property such as collectives.allreduce=4, an algorithm that the recorded run
/// forced on Open MPI, unless the platform has rules of its own for that operation. The value may
/// go on with a comma and a segment size in bytes. Returns a sentence that says what was done, or
/// an empty one if the property forces nothing.
std::string follow_recorded_choice(CollectiveRules& rules, std::string_view key,
                                   std::string_view value);

}  // namespace gapsim
