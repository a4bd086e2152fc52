#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/scenario.hpp"
#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/staged_output.hpp"
#include "sim/base/wrap.hpp"
#include "validation/findings/validation.hpp"
#include "validation/report/validation_report.hpp"

namespace gapsim::cli {
namespace {

using namespace validation;

struct ValidateArguments : ScenarioArguments {
  std::vector<std::string> against;
  std::string report;
  std::string max_error;
  std::vector<std::string> splits;
  bool per_rank = false;
};

constexpr std::size_t rows_shown = 8;
constexpr std::size_t parts_in_json = 1024;

/// Those with the largest errors, in their order.
std::vector<Rank> ranks_to_list(const Validation& result, std::size_t most) {
  std::vector<Rank> ranks(result.prediction.ranks.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::stable_sort(ranks, std::greater{}, [&](Rank rank) {
    return std::chrono::abs(result.prediction.ranks[rank].end -
                            result.comparison.measured.ends[rank]);
  });
  ranks.resize(std::min(most, ranks.size()));
  std::ranges::sort(ranks);
  return ranks;
}

std::string findings_text(const Validation& result) {
  std::string text =
      result.findings.empty() ? "\nNo findings: no cause stands out.\n" : "\nFindings\n";
  int number = 0;
  for (const Finding& finding : result.findings) {
    text += fmt::format("  {}. {}, {} ({:.1f}% of the run)\n", ++number, finding.kind,
                        time_text(finding.seconds), 100 * (finding.seconds / result.measured()));
    text += wrapped(printable(finding.summary), "     ", "     ");
    text += wrapped(printable(evidence_text(finding)), "     where: ", "            ");
    text += wrapped(printable(finding.advice), "     next:  ", "            ");
  }
  return text;
}

std::string parts_text(const Split& split) {
  Table table{split.by, ">calls", ">measured", ">error", ">arising here"};
  for (const Part& part : split.shortened(rows_shown).parts) {
    table.add(part_cells(part));
  }
  return fmt::format("\nThe error by {}, for the mean rank\n{}", split.by, table.text());
}

std::string runs_text(const Validation& result) {
  Table table{"run", ">measured", ">error"};
  for (const auto& [trace, outline] : result.runs) {
    table.add({trace->directory().string(), to_text(outline.time),
               error_text(relative_error(result.prediction.time, outline.time))});
  }
  return "\nThe real runs\n" + table.text();
}

std::string rank_ends_text(const Validation& result, std::size_t most) {
  Table table{">rank", ">predicted", ">measured", ">error"};
  for (const Rank rank : ranks_to_list(result, most)) {
    const Duration predicted = result.prediction.ranks[rank].end;
    const Duration measured = result.comparison.measured.ends[rank];
    table.add({std::to_string(rank), to_text(predicted), to_text(measured),
               error_text(relative_error(predicted, measured))});
  }
  return fmt::format(
      "\n{}\n{}",
      most < result.prediction.ranks.size() ? "The ranks with the largest errors" : "Each rank",
      table.text());
}

std::string validation_text(const LoadedScenario& loaded, const Validation& result,
                            const ValidateArguments& arguments) {
  Table overview{"", ""};
  overview.add({"Predicted time", to_text(result.prediction.time)});
  overview.add({"Measured time", to_text(result.measured())});
  overview.add({"Error", error_text(result.error())});
  loaded.describe(overview);
  std::string text = overview.text(0);
  if (!arguments.against.empty()) {
    text += runs_text(result) + wrapped(result.verdict(), "  ", "  ");
  }
  text += findings_text(result);
  for (const Split& split : result.splits) {
    if (arguments.splits.empty() ? &split == result.splits.data()
                                 : std::ranges::count(arguments.splits, split.by) > 0) {
      text += parts_text(split);
    }
  }
  text += rank_ends_text(result, arguments.per_rank ? SIZE_MAX : rows_shown);
  for (const std::string& note : result.notes) {
    text += "\n" + wrapped(printable(note), "", "");
  }
  return text;
}

Json finding_json(const Finding& finding) {
  Json evidence = Json::object();
  if (!finding.ranks.empty()) {
    evidence["ranks"] = finding.ranks;
  }
  if (!finding.link.empty()) {
    evidence["link"] = finding.link;
  }
  if (!finding.period.empty()) {
    evidence["from_seconds"] = to_seconds(finding.period.from);
    evidence["to_seconds"] = to_seconds(finding.period.to);
  }
  if (!finding.sizes.empty()) {
    evidence["smallest_bytes"] = count(finding.sizes.smallest);
    evidence["largest_bytes"] = count(finding.sizes.largest);
  }
  if (!finding.setting.empty()) {
    evidence["setting"] = finding.setting;
  }
  for (const auto& [key, value] : finding.figures) {
    evidence[key] = value;
  }
  return {{"kind", finding.kind},
          {"summary", finding.summary},
          {"seconds", finding.seconds.count()},
          {"evidence", evidence},
          {"advice", finding.advice}};
}

Json validation_json(const LoadedScenario& loaded, const Validation& result,
                     const ValidateArguments& arguments) {
  Json object{{"predicted_seconds", to_seconds(result.prediction.time)},
              {"measured_seconds", to_seconds(result.measured())},
              {"error_percent", 100 * result.error()},
              {"findings", Json::array()}};
  for (const Finding& finding : result.findings) {
    object["findings"].push_back(finding_json(finding));
  }
  loaded.describe(object);
  for (const auto& [trace, outline] : result.runs) {
    object["runs"].push_back(
        {{"trace", trace->directory().string()},
         {"measured_seconds", to_seconds(outline.time)},
         {"error_percent", 100 * relative_error(result.prediction.time, outline.time)}});
  }
  object["spread_percent"] = 100 * result.spread();
  const std::size_t most = arguments.per_rank ? SIZE_MAX : parts_in_json;
  for (const Split& split : result.splits) {
    for (const Part& part : split.shortened(most).parts) {
      object["error_by"][split.by].push_back({{"name", part.name},
                                              {"calls", part.calls},
                                              {"measured_seconds", part.measured.count()},
                                              {"error_seconds", part.error.count()},
                                              {"own_error_seconds", part.own.count()}});
    }
  }
  for (const Rank rank : ranks_to_list(result, most)) {
    object["per_rank"].push_back(
        {{"rank", rank},
         {"predicted_seconds", to_seconds(result.prediction.ranks[rank].end)},
         {"measured_seconds", to_seconds(result.comparison.measured.ends[rank])}});
  }
  object["notes"] = result.notes;
  return object;
}

/// Before the work, which may be long.
void check_arguments(const ValidateArguments& arguments) {
  for (const std::string& split : arguments.splits) {
    if (std::ranges::count(split_names, split) == 0) {
      throw InputError{{"--by"},
                       fmt::format("the error has no split by '{}'", printable(split)),
                       suggest(split, split_names)};
    }
  }
  if (!arguments.report.empty()) {
    const StagedOutput trial{arguments.report, StagedOutput::Kind::file};
  }
}

ExitStatus run_validation(const ValidateArguments& arguments) {
  const double limit = arguments.max_error.empty()
                           ? HUGE_VAL
                           : parse_percentage({arguments.max_error, "error", {"--max-error"}});
  check_arguments(arguments);
  const LoadedScenario loaded{arguments};
  std::vector<std::unique_ptr<const Trace>> others;
  ValidationOptions options{.network = loaded.options.network};
  for (const std::string& path : arguments.against) {
    options.against.push_back(others.emplace_back(load_trace(path)).get());
  }
  // An error that fails the gate deserves its explanation.
  options.threshold = std::min(options.threshold, limit);
  std::optional<ProgressBar> bar{"validating"};
  options.progress = bar->callback();
  Validation result{loaded.scenario, options};
  std::ranges::copy(loaded.caveats(result.prediction), std::back_inserter(result.notes));
  if (!arguments.report.empty()) {
    write_text(arguments.report,
               report::validation_report(result, bar.emplace("drawing").callback()));
  }
  bar.reset();

  if (arguments.json) {
    print_json(validation_json(loaded, result, arguments));
  } else {
    print(validation_text(loaded, result, arguments));
  }
  if (std::abs(result.error()) <= limit) {
    return ExitStatus::success;
  }
  print_note(fmt::format("the error of {:+.3g}% is beyond --max-error {}", 100 * result.error(),
                         arguments.max_error));
  return ExitStatus::beyond_max_error;
}

}  // namespace

Command validate_command() {
  auto arguments = std::make_shared<ValidateArguments>();
  return {
      "validate", "Say where, why and by how much a prediction differs from the real run",
      "  gapsim validate --platform cluster.yaml trace/ --report report.html\n"
      "  gapsim validate --platform cluster.yaml trace/ --against run2/ --max-error 5%",
      arguments->options(
          {{"--against", &arguments->against, "TRACE",
            "Compare with this real run instead; repeatable"},
           {"--report", &arguments->report, "FILE", "Write findings, timelines and plots as HTML"},
           {"--max-error", &arguments->max_error, "PERCENT", "Exit with 1 beyond this, as in 5%"},
           {"--by", &arguments->splits, "PART",
            "Split the error by operation (default), size, phase, rank or site"},
           {"--per-rank", &arguments->per_rank, "", "List every rank"}}),
      [arguments] { return run_validation(*arguments); }};
}

}  // namespace gapsim::cli
