#include "cli/scenario.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/input.hpp"
#include "sim/analysis/rankfile.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim::cli {
namespace {

std::string list_calls(const std::vector<UnderivedCalls>& functions, Duration run) {
  std::string text;
  for (const UnderivedCalls& function : functions) {
    text += fmt::format("{}{} ({}, {} a rank, {} of the predicted time)", text.empty() ? "" : "; ",
                        function.function, counted(function.calls, "call"),
                        to_text(function.per_rank), share(function.per_rank, run));
  }
  return text;
}

}  // namespace

std::vector<Option> ScenarioArguments::options(std::vector<Option> more) {
  more.insert(
      more.begin(),
      {trace_argument(trace),
       {"-p,--platform", &platform, "FILE", "The machine, in YAML or SimGrid's XML", true},
       {"--set", &overrides, "KEY=VALUE", "Override a platform value, as in network.L=2us"},
       {"--network", &network, "MODEL", "links (default), loggp or simgrid"},
       {"--map", &mapping, "MAPPING", "block, round-robin, random[:SEED], a hostfile or rankfile"},
       {"--json", &json, "", "Print one JSON object"}});
  return more;
}

LoadedScenario::LoadedScenario(const ScenarioArguments& arguments)
    : options{.network = parse_network_model(arguments.network)},
      as_written{load_platform(arguments.platform, arguments.overrides)},
      trace{load_trace(arguments.trace)},
      scenario{*trace, with_recorded_names(as_written, *trace), arguments.mapping} {}

std::vector<std::pair<std::string, std::string>> LoadedScenario::overview(std::string label,
                                                                          std::string value) const {
  return {{std::move(label), std::move(value)},
          {"Ranks", with_commas(trace->ranks()) + ", " + scenario.placement.description},
          {"Platform",
           fmt::format("{}, network model {}", as_written.source, name_of(options.network))}};
}

void LoadedScenario::describe(Table& table) const {
  const auto rows = overview({}, {});
  for (const auto& [label, value] : std::span{rows}.subspan(1)) {
    table.add({label, value});
  }
}

void LoadedScenario::describe(Json& object) const {
  object["ranks"] = trace->ranks();
  object["complete"] = trace->complete();
  object["network"] = name_of(options.network);
  object["mapping"] = scenario.placement.description;
}

std::vector<std::string> LoadedScenario::caveats(const Prediction& prediction) const {
  std::vector<std::string> notes = scenario.remarks;
  if (!trace->complete()) {
    notes.emplace_back("The trace is incomplete, and was replayed as far as it goes.");
  }
  if (!prediction.cut_short.empty()) {
    notes.push_back(fmt::format("{} stopped at a call whose other side was never recorded.",
                                counted(prediction.cut_short.size(), "rank")));
  }
  if (!prediction.as_recorded.empty()) {
    notes.push_back(fmt::format("Replayed at their recorded duration: {}.",
                                list_calls(prediction.as_recorded, prediction.time)));
  }
  if (!prediction.unmodelled.empty()) {
    notes.push_back(fmt::format("Not modelled, and given no time: {}.",
                                list_calls(prediction.unmodelled, prediction.time)));
  }
  return notes;
}

}  // namespace gapsim::cli
