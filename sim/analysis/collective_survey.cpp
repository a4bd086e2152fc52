#include "sim/analysis/collective_survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/analysis/study.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/temporary_directory.hpp"
#include "sim/base/text.hpp"
#include "sim/generate/generate.hpp"

namespace gapsim {
namespace {

/// Of ranks times ranks times replays: most operations have an algorithm that joins every pair.
constexpr double most_survey_messages = 2e10;

template <class Value>
void sort_unique(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The others are another's double, or serve non-blocking calls.
bool is_distinct(const AlgorithmName& algorithm) {
  return algorithm.name != "libnbc" && algorithm.name != "two_proc" &&
         (algorithm.name != "linear_sync" || algorithm.operation != "alltoall");
}

std::vector<Contender> contenders_for(std::string_view operation, const SurveyPlan& plan) {
  std::vector<Contender> contenders;
  for (const std::string& name : plan.algorithms) {
    const std::size_t colon = name.find(':');
    if (const auto algorithm = find_algorithm(operation, name.substr(0, colon))) {
      contenders.push_back(
          {*algorithm, colon == name.npos
                           ? 0_B
                           : parse_size({name.substr(colon + 1), "segment", {"--algorithms"}})});
    }
  }
  for (const AlgorithmName& known : algorithm_names()) {
    if (plan.algorithms.empty() && known.operation == operation && is_distinct(known)) {
      contenders.push_back({*find_algorithm(operation, known.name)});
    }
  }
  if (contenders.empty()) {
    throw InputError{{"--algorithms"},
                     fmt::format("none is an algorithm of {}", operation),
                     "add one, or leave the option out"};
  }
  return contenders;
}

void check_names(const SurveyPlan& plan) {
  for (const std::string& operation : plan.operations) {
    if (!find_collective(operation)) {
      throw InputError{{},
                       fmt::format("there is no collective '{}'", printable(operation)),
                       suggest(operation, collective_names)};
    }
  }
  std::vector<std::string_view> known;
  for (const AlgorithmName& algorithm : algorithm_names()) {
    if (std::ranges::count(plan.operations, algorithm.operation) > 0) {
      known.push_back(algorithm.name);
    }
  }
  sort_unique(known);
  for (const std::string& typed : plan.algorithms) {
    const std::string name = typed.substr(0, typed.find(':'));
    if (!std::ranges::binary_search(known, name)) {
      throw InputError{{"--algorithms"},
                       fmt::format("these operations have no algorithm '{}'", printable(name)),
                       suggest(name, known)};
    }
  }
}

void check_effort(const SurveyPlan& plan) {
  std::size_t replays = 0;
  double messages = 0;
  for (const std::string& operation : plan.operations) {
    const std::size_t each = contenders_for(operation, plan).size() * plan.sizes.size();
    replays += each * plan.ranks.size();
    const bool all_pairs =
        operation.starts_with("all") || operation.starts_with("reduce_") || operation == "bcast";
    for (const Rank ranks : plan.ranks) {
      messages += static_cast<double>(each) * plan.calls * ranks * (all_pairs ? ranks : 1);
    }
  }
  if (replays > max_study_runs || messages > most_survey_messages) {
    throw InputError{{},
                     fmt::format("the survey has more than {} or {:.0e} messages",
                                 counted(max_study_runs, "replay"), most_survey_messages),
                     "give fewer --ranks, --sizes or --algorithms"};
  }
}

void run_race(const Platform& platform, const SurveyPlan& plan, const CollectiveSurvey& survey,
              NetworkModel network, CollectiveRace& race) {
  const TemporaryDirectory scratch;
  generate(survey.operation,
           {.ranks = race.ranks, .iterations = plan.calls, .size = race.size, .compute = {}},
           scratch.path() / "trace");
  const Trace trace{scratch.path() / "trace"};
  Scenario scenario{trace, platform, plan.mapping};
  const auto cost = [&] {
    auto [prediction, energy] = replay_with_energy(scenario, {.network = network});
    for (const auto part :
         {&Energy::base, &Energy::computing, &Energy::polling, &Energy::copying, &Energy::links}) {
      if (energy) {
        (*energy).*part /= plan.calls;
      }
    }
    return CollectiveCost{prediction.time / plan.calls, energy};
  };
  race.own_choice = cost();
  // Algorithms made of others take their parts from the platform's rules, as they do in Open MPI.
  for (const Contender& contender : survey.contenders) {
    scenario.platform.collectives.overrides[*find_collective(survey.operation)] = {
        {.algorithm = contender.algorithm, .segment = contender.segment}};
    race.costs.push_back(cost());
  }
  scenario.platform.collectives = {
      &*std::ranges::find(collective_presets(), "openmpi-4.1", &CollectivePreset::name)};
  race.open_mpi_time =
      scenario.platform.collectives == platform.collectives ? race.own_choice.time : cost().time;
}

}  // namespace

std::string Contender::name() const {
  return std::string{algorithm_names()[algorithm].name} +
         (segment == 0_B ? "" : ":" + spell(segment));
}

std::size_t CollectiveRace::fastest() const {
  return std::ranges::min_element(costs, {}, &CollectiveCost::time) - costs.begin();
}

std::vector<CollectiveSurvey> survey_collectives(const Platform& platform, SurveyPlan plan,
                                                 const Workforce& workforce) {
  check_names(plan);
  sort_unique(plan.operations);
  sort_unique(plan.ranks);
  sort_unique(plan.sizes);
  place(platform, plan.ranks.back(), {}, plan.mapping);
  check_effort(plan);
  std::vector<CollectiveSurvey> surveys;
  for (const std::string& operation : plan.operations) {
    surveys.push_back({operation, contenders_for(operation, plan)});
    for (const Rank ranks : plan.ranks) {
      for (const Bytes size : operation == "barrier" ? std::vector{0_B} : plan.sizes) {
        surveys.back().races.push_back({ranks, size});
      }
    }
  }
  std::vector<std::pair<const CollectiveSurvey*, CollectiveRace*>> jobs;
  for (CollectiveSurvey& survey : surveys) {
    for (CollectiveRace& race : survey.races) {
      jobs.emplace_back(&survey, &race);
    }
  }
  std::ranges::stable_sort(jobs, std::greater{}, [](auto job) { return job.second->ranks; });
  workforce.for_each(jobs.size(), [&](std::size_t job) {
    run_race(platform, plan, *jobs[job].first, workforce.network, *jobs[job].second);
  });
  return surveys;
}

}  // namespace gapsim
