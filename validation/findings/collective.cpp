// A collective whose calls are off while other messages are not. Every algorithm is tried for it.

#include <fmt/core.h>

#include <utility>

#include "sim/mpi/collectives/selection.hpp"
#include "sim/trace/operation_names.hpp"
#include "validation/findings/suspect.hpp"

namespace gapsim::validation {
namespace {

/// An algorithm must remove this much of the misfit.
constexpr double convincing_algorithm = 0.7;
/// Those that remove almost as much cannot be told from the best.
constexpr double as_good = 0.05;

struct Candidate {
  std::string_view name;
  double removed = 0;
  Misfits misfits{};
};

double family_ratio(const Traffic& traffic, Operation family) {
  const auto series = traffic.over_time.find(family);
  return series == traffic.over_time.end() ? 0 : sum_of(series->second).ratio();
}

/// If point-to-point messages are as far off, the network is at fault.
bool network_is_off(Inquiry& inquiry, Operation operation) {
  const Traffic& traffic = inquiry.comparison.traffic;
  return inquiry.matters(inquiry.cost(inquiry.unexplained(Operation::send))) &&
         family_ratio(traffic, Operation::send) / family_ratio(traffic, operation) > 0.5;
}

/// The best first.
std::vector<Candidate> try_algorithms(const Comparison& comparison, Operation operation,
                                      const Misfits& before) {
  Platform platform = comparison.scenario.platform;
  auto& rules = platform.collectives.overrides[*find_collective(operation_name(operation))];
  std::vector<Candidate> candidates;
  std::vector<Unfold> tried;
  const bool non_blocking = comparison.by_family[static_cast<std::size_t>(operation)].non_blocking;
  for (AlgorithmId id = 0; id < algorithms().size(); ++id) {
    const Algorithm& algorithm = algorithms()[id];
    if (algorithm.operation == operation && (non_blocking || algorithm.name != "libnbc") &&
        std::ranges::count(tried, algorithm.unfold) == 0) {
      tried.push_back(algorithm.unfold);
      rules = {{.algorithm = id}};
      const Misfits after = try_platform(comparison, platform, operation);
      candidates.push_back({algorithm.name, misfit_removed(before, after, operation), after});
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::removed);
  return candidates;
}

std::string others_as_good(std::span<const Candidate> candidates) {
  std::string names;
  for (const Candidate& other : candidates.subspan(1)) {
    if (other.removed > candidates.front().removed - as_good) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", other.name);
    }
  }
  return names.empty() ? "" : fmt::format(" About as good: {}.", names);
}

void examine_collective(Inquiry& inquiry, Operation operation) {
  const Seconds unexplained = inquiry.unexplained(operation);
  if (!inquiry.matters(inquiry.cost(unexplained)) || network_is_off(inquiry, operation)) {
    return;
  }
  const Comparison& comparison = inquiry.comparison;
  const Misfits before = try_platform(comparison, comparison.scenario.platform, operation);
  const std::vector<Candidate> candidates = try_algorithms(comparison, operation, before);
  if (candidates.empty() || candidates.front().removed < convincing_algorithm) {
    return;
  }
  const auto& [name, removed, after] = candidates.front();
  const Excess& calls = comparison.by_family[static_cast<std::size_t>(operation)];
  const std::string setting = fmt::format("collectives.{}={}", operation_name(operation), name);
  // What the trial leaves of this operation's excess lies on messages that were never sent.
  Seconds excess = inquiry.explain_by_trial(before, after);
  excess += std::exchange(inquiry.unexplained(operation), {});
  inquiry.collectives_differ = true;
  inquiry.report(
      {.seconds = inquiry.cost(excess),
       .summary =
           fmt::format("{} is {} than the platform's algorithm, and fits {}, which removes "
                       "{:.0f}% of the misfit.{}",
                       collective_function(operation), unexplained > 0s ? "slower" : "faster", name,
                       100 * removed, others_as_good(candidates)),
       .advice = fmt::format("Check which algorithm MPI chose, and follow it: --set {}.", setting),
       .period = calls.period,
       .sizes = calls.sizes,
       .setting = setting,
       .figures = {{"misfit_removed", removed}},
       .view = View::parts});
}

}  // namespace

void find_other_algorithms(Inquiry& inquiry) {
  for (std::size_t index = 0; index < collective_names.size(); ++index) {
    examine_collective(
        inquiry, static_cast<Operation>(static_cast<std::size_t>(Operation::barrier) + index));
  }
}

}  // namespace gapsim::validation
