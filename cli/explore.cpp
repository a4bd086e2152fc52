#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/input.hpp"
#include "cli/scenario.hpp"
#include "sim/analysis/study.hpp"
#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "validation/report/study_report.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::vector<std::string> platforms;
  std::vector<std::string> variations;
  std::string noise;
  std::optional<int> seeds;
  std::string csv;
  std::string journal;
  std::string report;
  std::optional<int> jobs;
  bool alone = false;
};

constexpr int usual_seeds = 40;
constexpr std::size_t most_notes = 10;

Study study_of(const Arguments& arguments) {
  Study study{arguments.platforms, arguments.overrides, {}, arguments.mapping};
  for (const std::string& text : arguments.variations) {
    study.variations.push_back(parse_variation(text));
  }
  if (!arguments.noise.empty()) {
    parse_percentage({arguments.noise, "noise", {"--noise"}});
    study.overrides.push_back("noise.jitter=" + arguments.noise);
  }
  const auto names_noise = [](const std::string& text) { return text.starts_with("noise"); };
  if (arguments.seeds || std::ranges::any_of(study.overrides, names_noise) ||
      std::ranges::any_of(arguments.variations, names_noise)) {
    study.seeds = static_cast<int>(
        parse_integer({std::to_string(arguments.seeds.value_or(usual_seeds)), "seeds", {"--seeds"}},
                      1, max_study_runs));
  }
  study.check();
  if (arguments.seeds && !study.has_noise()) {
    throw InputError{{"--seeds"},
                     "there is no noise, so all seeds would give one result",
                     "add --noise 5%, or use a platform from 'gapsim calibrate'"};
  }
  return study;
}

Digest digest_of(const Study& study, const StudyResults& results, const Trace& trace) {
  Digest::Section section{"Predictions", report::study_headings(study)};
  section.headings.insert(section.headings.end(),
                          {">time", ">change", study.seeds > 0 ? ">95% of runs" : "", ">computing",
                           ">waiting", report::has_energy(results) ? ">energy" : ""});
  Digest digest{
      "What if",
      {{"Ranks", with_commas(trace.ranks())},
       {"Points",
        with_commas(study.points()) +
            (study.seeds > 0 ? ", each the median of " + counted(study.seeds, "seed") : "")}}};
  const auto first = std::ranges::find(results.points, "", &PointResult::error);
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const auto& [error, run, low, high] = results.points[index];
    std::vector<std::string>& row = section.rows.emplace_back(report::study_labels(study, index));
    if (!error.empty()) {
      const std::string note = "A point failed: " + error.substr(0, error.find('\n'));
      if (digest.notes.size() < most_notes && std::ranges::count(digest.notes, note) == 0) {
        digest.notes.push_back(note);
      }
      row.emplace_back("failed");
      continue;
    }
    row.insert(row.end(),
               {to_text(run.time), change(to_seconds(run.time), to_seconds(first->median.time)),
                study.seeds > 0 ? to_text(low) + " to " + to_text(high) : "",
                share(run.computing, run.time), share(run.waiting, run.time),
                run.joules ? joules_text(*run.joules) : ""});
  }
  section.plots = report::study_plots(study, results);
  digest.sections.push_back(std::move(section));
  return digest;
}

Json point_json(const Study& study, std::size_t index, const PointResult& point) {
  const std::vector<std::size_t> chosen = study.choices(index);
  Json object{{"platform", study.platforms[chosen[0]]}, {"values", Json::object()}};
  for (std::size_t axis = 0; axis < study.variations.size(); ++axis) {
    object["values"][study.variations[axis].key] = study.variations[axis].values[chosen[axis + 1]];
  }
  if (!point.error.empty()) {
    object["error"] = point.error;
    return object;
  }
  object["predicted_seconds"] = to_seconds(point.median.time);
  if (study.seeds > 0) {
    object["low_seconds"] = to_seconds(point.low);
    object["high_seconds"] = to_seconds(point.high);
  }
  object["computing_seconds"] = to_seconds(point.median.computing);
  object["waiting_seconds"] = to_seconds(point.median.waiting);
  if (point.median.joules) {
    object["joules"] = *point.median.joules;
  }
  return object;
}

ExitStatus show(const Study& study, const StudyResults& results, const Trace& trace,
                const Arguments& arguments) {
  Json object{{"ranks", trace.ranks()}, {"seeds", study.seeds}, {"points", Json::array()}};
  std::size_t failed = 0;
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    object["points"].push_back(point_json(study, index, results.points[index]));
    failed += results.points[index].error.empty() ? 0 : 1;
  }
  object["failed"] = failed;
  if (!arguments.csv.empty()) {
    write_text(arguments.csv, report::study_csv(study, results));
  }
  present(digest_of(study, results, trace), object, arguments.json, arguments.report);
  if (failed > 0) {
    fmt::print(
        stderr, "{} of {} failed. The first:\n{}\n", failed, counted(study.points(), "point"),
        std::ranges::find_if_not(results.points, &std::string::empty, &PointResult::error)->error);
  }
  return failed == study.points() ? ExitStatus::bad_input : ExitStatus::success;
}

ExitStatus run(const Arguments& arguments) {
  const Study study = study_of(arguments);
  const Crew crew = arguments.alone ? Crew{} : Crew::launched();
  const NetworkModel network = parse_network_model(arguments.network);
  // A launcher starts one process a core.
  const int threads = arguments.jobs || crew.size == 1 ? thread_count(arguments.jobs) : 1;
  const std::unique_ptr<const Trace> trace = load_trace(arguments.trace);
  if (!trace->complete() && crew.member == 0) {
    print_note("the trace is incomplete, and is replayed as far as it goes");
  }
  const std::uint64_t fingerprint = study.fingerprint(*trace, arguments.trace, network);
  const std::string file = arguments.journal.empty()
                               ? fmt::format("gapsim-{:016x}.journal", fingerprint)
                               : arguments.journal;
  StudyJournal journal{file, fingerprint};
  if (crew.member != 0) {
    run_study(study, *trace, journal, {network, threads}, crew);
    return ExitStatus::success;
  }
  const StudyResults results = run_study(
      study, *trace, journal, {network, threads, ProgressBar{"exploring"}.callback()}, crew);
  if (results.resumed > 0 && crew.size == 1) {
    print_note(fmt::format("took {} from {}", counted(results.resumed, "run"), file));
  }
  const ExitStatus status = show(study, results, *trace, arguments);
  // Another process may still be starting, and would make the file again.
  if (arguments.journal.empty() && crew.size == 1) {
    std::filesystem::remove(file);
  }
  return status;
}

}  // namespace

Command explore_command() {
  auto arguments = std::make_shared<Arguments>();
  std::vector<Option> options = arguments->options(
      {{"--vary", &arguments->variations, "KEY=VALUES", "A list, a,b,c, or a range, a..b[:POINTS]"},
       {"--noise", &arguments->noise, "PERCENT", "The standard deviation of each computation"},
       {"--seeds", &arguments->seeds, "N",
        fmt::format("Runs with noise at each point (default {} with --noise)", usual_seeds)},
       {"--csv", &arguments->csv, "FILE", "Also write the table as CSV"},
       report_option(arguments->report),
       {"--journal", &arguments->journal, "FILE", "Keep finished runs here, and resume from it"},
       jobs_option(arguments->jobs),
       {"--alone", &arguments->alone, "", "Under mpirun or srun, do not share the study"}});
  *std::ranges::find(options, "-p,--platform", &Option::names) = {
      "-p,--platform", &arguments->platforms, "FILE", "A machine; repeat it to compare", true};
  return {"explore", "Predict a trace over ranges of platform values, or on several platforms",
          "  gapsim explore --platform cluster.yaml trace/ --vary network.L=1us..100us\n"
          "  gapsim explore -p old.yaml -p new.yaml trace/ --noise 5% --csv study.csv\n"
          "  mpirun -np 64 gapsim explore -p cluster.yaml trace/ --vary nodes.speed=1x..4x:500",
          std::move(options), [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
