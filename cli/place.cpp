#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/scenario.hpp"
#include "sim/analysis/placement_search.hpp"
#include "sim/analysis/rankfile.hpp"
#include "sim/base/files.hpp"
#include "sim/base/text.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::string output;
  std::string report;
  std::optional<int> jobs;
};

Digest digest_of(const LoadedScenario& loaded, const PlacementSearch& search,
                 const Arguments& arguments) {
  const PlacementTrial& best = search.trials[search.best];
  const double before = to_seconds(search.present.time);
  Digest::Section section{"Placements", {"placement", ">time", ">change", ">between nodes", ""}};
  Plot plot{"Run time", {}, {"time", Plot::Unit::seconds}, {{"predicted", Plot::Mark::bars}}};
  for (const PlacementTrial& trial : search.trials) {
    section.rows.push_back({trial.name, to_text(trial.time), change(to_seconds(trial.time), before),
                            to_text(trial.between_nodes), &trial == &best ? "best" : ""});
    plot.series[0].points.push_back(
        {static_cast<double>(plot.x.categories.size()), to_seconds(trial.time)});
    plot.x.categories.push_back(trial.name);
  }
  section.plots.push_back(plot);
  section.remark = search.best == 0 ? "None is faster than the present placement. " : "";
  section.remark += arguments.output.empty()
                        ? "Add -o FILE to write the best as a rankfile."
                        : "The best is in " + arguments.output + ", for mpirun --rankfile.";
  return {"Placement",
          loaded.overview("Best time", fmt::format("{} ({})", to_text(best.time),
                                                   change(to_seconds(best.time), before))),
          {section},
          loaded.caveats(search.present)};
}

Json to_json(const LoadedScenario& loaded, const PlacementSearch& search) {
  const PlacementTrial& best = search.trials[search.best];
  Json object{{"predicted_seconds", to_seconds(best.time)},
              {"present_seconds", to_seconds(search.present.time)},
              {"best", best.name}};
  loaded.describe(object);
  for (const PlacementTrial& trial : search.trials) {
    object["placements"].push_back({{"name", trial.name},
                                    {"predicted_seconds", to_seconds(trial.time)},
                                    {"bytes_between_nodes", count(trial.between_nodes)}});
  }
  object["node_of_rank"] = best.node_of_rank;
  object["notes"] = loaded.caveats(search.present);
  return object;
}

void write_rankfile(const LoadedScenario& loaded, std::span<const NodeId> nodes,
                    const std::string& file) {
  write_text(file, rankfile_text(loaded.scenario.platform, nodes));
  if (!are_named(loaded.as_written, nodes)) {
    print_note(std::string{are_named(loaded.scenario.platform, nodes)
                               ? "the nodes are named after the recorded hosts, in natural order"
                               : "the nodes have no names, so mpirun takes this rankfile only "
                                 "within a batch system's allocation"} +
               "; name them with --set 'nodes.names=cn[1-8]'");
  }
}

ExitStatus run(const Arguments& arguments) {
  const LoadedScenario loaded{arguments};
  const PlacementSearch search = search_placements(
      loaded.scenario,
      {loaded.options.network, thread_count(arguments.jobs), ProgressBar{"placing"}.callback()});
  if (!arguments.output.empty()) {
    write_rankfile(loaded, search.trials[search.best].node_of_rank, arguments.output);
  }
  present(digest_of(loaded, search, arguments), to_json(loaded, search), arguments.json,
          arguments.report);
  return ExitStatus::success;
}

}  // namespace

Command place_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"place", "Find a faster placement of ranks on nodes, and write its rankfile",
          "  gapsim place --platform cluster.yaml trace/ -o rankfile\n"
          "  mpirun -np 64 --rankfile rankfile ./app",
          arguments->options({{"-o,--output", &arguments->output, "FILE", "The rankfile to write"},
                              report_option(arguments->report),
                              jobs_option(arguments->jobs)}),
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
