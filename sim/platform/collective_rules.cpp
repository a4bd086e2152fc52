#include "sim/platform/collective_rules.hpp"

#include <fmt/core.h>

#include <charconv>

#include "sim/base/text.hpp"
#include "sim/platform/collective_algorithms.hpp"

namespace gapsim {

std::span<const AlgorithmName> algorithm_names() {
#define GAPSIM_NAME(operation, name, number, function) {#operation, name, number},
  static constexpr AlgorithmName names[]{GAPSIM_COLLECTIVE_ALGORITHMS(GAPSIM_NAME)};
#undef GAPSIM_NAME
  return names;
}

std::optional<AlgorithmId> find_algorithm(std::string_view operation, std::string_view name) {
  AlgorithmId id = 0;
  for (const AlgorithmName& known : algorithm_names()) {
    if (known.operation == operation &&
        (known.name == name ||
         (known.open_mpi_number != 0 && std::to_string(known.open_mpi_number) == name))) {
      return id;
    }
    ++id;
  }
  return std::nullopt;
}

std::string follow_recorded_choice(CollectiveRules& rules, std::string_view key,
                                   std::string_view value) {
  constexpr std::string_view prefix = "collectives.";
  if (!key.starts_with(prefix) || value == "0") {
    return {};
  }
  const std::string_view operation = key.substr(prefix.size());
  const std::size_t comma = value.find(',');
  const auto algorithm = find_algorithm(operation, value.substr(0, comma));
  std::uint64_t segment = 0;
  if (comma != std::string_view::npos) {
    std::from_chars(value.data() + comma + 1, value.data() + value.size(), segment);
  }
  if (!algorithm) {
    return fmt::format("The recorded run set {} to {}, which is not modelled.", printable(key),
                       printable(value));
  }
  const std::string forced = fmt::format(
      "The recorded run forced the {} algorithm for {}{}", algorithm_names()[*algorithm].name,
      operation, segment == 0 ? "" : ", in segments of " + to_text(Bytes{segment}));
  auto& overrides = rules.overrides[*find_collective(operation)];
  if (!overrides.empty()) {
    return forced + "; the platform's own choice is used instead.";
  }
  overrides.push_back({.algorithm = *algorithm,
                       .only = CollectiveRule::Only::blocking_call,
                       .segment = Bytes{segment}});
  return forced + "; so does the replay.";
}

}  // namespace gapsim
