#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/energy.hpp"
#include "cli/scenario.hpp"
#include "sim/base/cores.hpp"
#include "sim/base/text.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::optional<int> phase;
  bool per_rank = false;
};

constexpr std::size_t ranks_shown = 5;

std::vector<Rank> listed_ranks(const Prediction& prediction, const Arguments& arguments) {
  return prediction.slowest(arguments.per_rank ? prediction.ranks.size() : ranks_shown);
}

std::string split_text(const RankTime& mean) {
  Table table{"", ">", ">"};
  const auto add = [&](const char* name, Duration part) {
    table.add({name, to_text(part), share(part, mean.end)});
  };
  add("computing", mean.computing);
  add("communicating", mean.communicating);
  add("waiting", mean.waiting);
  if (mean.idle > Duration::zero()) {
    add("files and sleep", mean.idle);
  }
  return table.text();
}

std::string text(const LoadedScenario& loaded, const MeteredPrediction& result,
                 const Arguments& arguments) {
  const auto& [prediction, energy] = result;
  Table overview{"", ""};
  overview.add({"Predicted time",
                to_text(prediction.time) +
                    (arguments.phase ? fmt::format(" in phase {}", *arguments.phase) : "")});
  loaded.describe(overview);
  Table slowest{">rank", "node", ">ends at", ">computing", ">communicating", ">waiting"};
  for (const Rank rank : listed_ranks(prediction, arguments)) {
    const RankTime& time = prediction.ranks[rank];
    slowest.add({std::to_string(rank),
                 loaded.as_written.node_name(loaded.scenario.placement.node_of_rank[rank]),
                 to_text(time.end), to_text(time.computing), to_text(time.communicating),
                 to_text(time.waiting)});
  }
  std::string all = fmt::format("{}\nThe mean rank\n{}\nThe slowest ranks\n{}", overview.text(0),
                                split_text(prediction.mean()), slowest.text());
  all += energy ? energy_text(*energy) : "";
  for (const std::string& caveat : loaded.caveats(prediction)) {
    all += fmt::format("\n{}\n", printable(caveat));
  }
  return all;
}

void add_split(Json& object, const RankTime& time) {
  object["computing_seconds"] = to_seconds(time.computing);
  object["communicating_seconds"] = to_seconds(time.communicating);
  object["waiting_seconds"] = to_seconds(time.waiting);
  object["idle_seconds"] = to_seconds(time.idle);
}

Json to_json(const std::vector<UnderivedCalls>& functions) {
  Json list = Json::array();
  for (const UnderivedCalls& function : functions) {
    list.push_back({{"function", function.function},
                    {"calls", function.calls},
                    {"seconds_per_rank", to_seconds(function.per_rank)}});
  }
  return list;
}

Json to_json(const LoadedScenario& loaded, const MeteredPrediction& result,
             const Arguments& arguments) {
  const auto& [prediction, energy] = result;
  Json object{{"predicted_seconds", to_seconds(prediction.time)}};
  loaded.describe(object);
  add_split(object, prediction.mean());
  Json& slowest = object["slowest_ranks"] = Json::array();
  for (const Rank rank : listed_ranks(prediction, arguments)) {
    slowest.push_back({{"rank", rank},
                       {"node", loaded.scenario.placement.node_of_rank[rank]},
                       {"end_seconds", to_seconds(prediction.ranks[rank].end)}});
    add_split(slowest.back(), prediction.ranks[rank]);
  }
  if (energy) {
    object["energy"] = energy_json(*energy);
  }
  object["unmodelled"] = to_json(prediction.unmodelled);
  object["as_recorded"] = to_json(prediction.as_recorded);
  object["notes"] = loaded.caveats(prediction);
  return object;
}

MeteredPrediction predict(const LoadedScenario& loaded, const Arguments& arguments) {
  ProgressBar bar{"simulating"};
  return replay_with_energy(loaded.scenario, {.network = loaded.options.network,
                                              .phase = arguments.phase,
                                              .progress = bar.callback(),
                                              .may_use_two_cores = allowed_cores() > 1});
}

ExitStatus run(const Arguments& arguments) {
  const LoadedScenario loaded{arguments};
  const MeteredPrediction prediction = predict(loaded, arguments);
  if (arguments.json) {
    print_json(to_json(loaded, prediction, arguments));
  } else {
    print(text(loaded, prediction, arguments));
  }
  return ExitStatus::success;
}

}  // namespace

Command simulate_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"simulate", "Predict a trace's run time on a platform",
          "  gapsim simulate --platform cluster.yaml trace/\n"
          "  gapsim simulate --platform cluster.yaml trace/ --set network.L=2us --network loggp",
          arguments->options(
              {{"--phase", &arguments->phase, "LEVEL", "Only what MPI_Pcontrol(LEVEL) marked"},
               {"--per-rank", &arguments->per_rank, "", "List every rank, slowest first"}}),
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
