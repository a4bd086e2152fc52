#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/energy.hpp"
#include "cli/scenario.hpp"
#include "sim/analysis/open_mpi_rules.hpp"
#include "sim/analysis/value_list.hpp"
#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::vector<std::string> operations;
  std::string algorithms;
  std::string ranks;
  std::string sizes = "8B,1KiB,8KiB,64KiB,1MiB,8MiB";
  int calls = 1;
  std::string rules;
  bool commutative = false;
  std::string report;
  std::optional<int> jobs;
};

constexpr std::int64_t most_ranks_unasked = 128;

std::vector<Rank> ranks_of(const Arguments& arguments, const Platform& platform) {
  std::vector<Rank> ranks;
  if (arguments.ranks.empty()) {
    const auto cores = static_cast<Rank>(std::min(platform.core_count(), most_ranks_unasked));
    for (Rank count = 2; count < cores; count *= 2) {
      ranks.push_back(count);
    }
    ranks.push_back(cores);
    return ranks;
  }
  for (const std::string& text : expand_values(arguments.ranks, {"--ranks"})) {
    ranks.push_back(static_cast<Rank>(parse_integer({text, "ranks", {"--ranks"}}, 1, max_ranks)));
  }
  return ranks;
}

SurveyPlan plan_of(const Arguments& arguments, const Platform& platform) {
  SurveyPlan plan{.mapping = arguments.mapping};
  plan.calls = static_cast<int>(
      parse_integer({std::to_string(arguments.calls), "calls", {"--calls"}}, 1, 1'000'000));
  for (const std::string& list : arguments.operations) {
    std::ranges::copy(expand_values(list, {"OPERATION"}), std::back_inserter(plan.operations));
  }
  if (plan.operations.empty()) {
    plan.operations = {"allgather", "allreduce", "alltoall", "bcast"};
  }
  if (!arguments.algorithms.empty()) {
    plan.algorithms = expand_values(arguments.algorithms, {"--algorithms"});
  }
  plan.ranks = ranks_of(arguments, platform);
  for (const std::string& text : expand_values(arguments.sizes, {"--sizes"})) {
    plan.sizes.push_back(parse_size({text, "size", {"--sizes"}}));
  }
  return plan;
}

/// On the most ranks.
Plot size_plot(const CollectiveSurvey& survey, bool energy) {
  const Rank ranks = survey.races.back().ranks;
  Plot plot{fmt::format("{} on {}", energy ? "Energy" : "Time", counted(ranks, "rank")),
            {"size", Plot::Unit::bytes, true},
            {energy ? "joules" : "time", energy ? Plot::Unit::number : Plot::Unit::seconds, true}};
  for (std::size_t index = 0; index < survey.contenders.size(); ++index) {
    plot.series.push_back({survey.contenders[index].name(), Plot::Mark::line});
    for (const CollectiveRace& race : survey.races) {
      const CollectiveCost& cost = race.costs[index];
      if (race.ranks == ranks) {
        plot.series.back().points.push_back(
            {static_cast<double>(count(race.size)),
             energy ? cost.energy->total() : to_seconds(cost.time)});
      }
    }
  }
  return plot;
}

/// Columns are numbered, since a dozen names would not fit a terminal.
Digest::Section cost_section(const CollectiveSurvey& survey, bool energy) {
  Digest::Section section{
      survey.operation + (energy ? ": energy, with its dynamic part" : ": time"),
      {">ranks", ">size", energy ? "least" : "fastest", ">gain"}};
  for (std::size_t index = 0; index < survey.contenders.size(); ++index) {
    section.headings.push_back(fmt::format(">({})", index + 1));
    section.remark += fmt::format("({})\u00a0{} ", index + 1, survey.contenders[index].name());
  }
  const auto amount = [&](const CollectiveCost& cost) {
    return energy ? cost.energy->total() : to_seconds(cost.time);
  };
  for (const CollectiveRace& race : survey.races) {
    const auto best = std::ranges::min_element(race.costs, {}, amount);
    const bool tie = amount(*best) == amount(std::ranges::max(race.costs, {}, amount));
    std::vector<std::string> row{
        with_commas(race.ranks), to_text(race.size),
        tie && race.costs.size() > 1 ? "all alike"
                                     : survey.contenders[best - race.costs.begin()].name(),
        percent(amount(race.own_choice) > 0 ? 1 - amount(*best) / amount(race.own_choice) : 0)};
    for (const CollectiveCost& cost : race.costs) {
      row.push_back(energy ? fmt::format("{} ({})", joules_text(cost.energy->total()),
                                         joules_text(cost.energy->dynamic()))
                           : to_text(cost.time));
    }
    section.rows.push_back(std::move(row));
  }
  if (survey.races.back().size > 0_B) {
    section.plots.push_back(size_plot(survey, energy));
  }
  return section;
}

Json race_json(const CollectiveSurvey& survey, const CollectiveRace& race) {
  Json object{{"operation", survey.operation},
              {"ranks", race.ranks},
              {"bytes", count(race.size)},
              {"fastest", survey.contenders[race.fastest()].name()},
              {"own_choice_seconds", to_seconds(race.own_choice.time)}};
  for (std::size_t index = 0; index < race.costs.size(); ++index) {
    const CollectiveCost& cost = race.costs[index];
    object["algorithms"].push_back(
        {{"name", survey.contenders[index].name()}, {"seconds", to_seconds(cost.time)}});
    if (cost.energy) {
      object["algorithms"].back()["energy"] = energy_json(*cost.energy);
    }
  }
  return object;
}

ExitStatus run(const Arguments& arguments) {
  const Platform platform = load_platform(arguments.platform, arguments.overrides);
  const std::vector<CollectiveSurvey> surveys =
      survey_collectives(platform, plan_of(arguments, platform),
                         {parse_network_model(arguments.network), thread_count(arguments.jobs),
                          ProgressBar{"comparing"}.callback()});
  Digest digest{"Collective algorithms",
                {{"Platform", platform.source},
                 {"Gain", fmt::format("against the platform's own choice ({})",
                                      platform.collectives.preset->name)}}};
  Json object{{"network", arguments.network}};
  for (const CollectiveSurvey& survey : surveys) {
    digest.sections.push_back(cost_section(survey, false));
    if (has_power(platform)) {
      digest.sections.push_back(cost_section(survey, true));
    }
    for (const CollectiveRace& race : survey.races) {
      object["cases"].push_back(race_json(survey, race));
    }
  }
  if (!arguments.rules.empty()) {
    write_text(arguments.rules, open_mpi_rules_text(surveys, arguments.commutative));
  }
  present(digest, object, arguments.json, arguments.report);
  return ExitStatus::success;
}

}  // namespace

Command collectives_command() {
  auto arguments = std::make_shared<Arguments>();
  std::vector<Option> options = arguments->options(
      {{"--algorithms", &arguments->algorithms, "LIST", "NAME or NAME:SEGMENT (default: all)"},
       {"-n,--ranks", &arguments->ranks, "VALUES",
        fmt::format("A list or range (default: doubling from 2, up to {})", most_ranks_unasked)},
       {"--sizes", &arguments->sizes, "VALUES",
        "Of a buffer or block (default " + arguments->sizes + ")"},
       {"--calls", &arguments->calls, "N", "Time each as the mean of N calls in a row (default 1)"},
       {"-o,--rules", &arguments->rules, "FILE", "Write a tuning rules file for Open MPI"},
       {"--commutative", &arguments->commutative, "",
        "Let the rules assume that all reductions commute"},
       report_option(arguments->report),
       jobs_option(arguments->jobs)});
  options.front() = {"operation", &arguments->operations, "OPERATION",
                     "Such as bcast (default: allgather, allreduce, alltoall and bcast)"};
  return {
      "collectives", "Compare the algorithms of collectives on a platform",
      "  gapsim collectives --platform cluster.yaml\n"
      "  gapsim collectives --platform cluster.yaml bcast --ranks 4..64 --sizes 8B..1MiB -o rules",
      std::move(options), [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
