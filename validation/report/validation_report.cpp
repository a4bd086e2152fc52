#include "validation/report/validation_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "validation/report/timeline_figure.hpp"
#include "validation/report/validation_figures.hpp"

namespace gapsim::report {
namespace {

using namespace validation;

constexpr std::string_view canvas_scripts =
#include "heat_map.js.inc"
#include "timeline.js.inc"
    ;

constexpr std::size_t findings_in_detail = 3;
constexpr std::size_t ranks_per_finding = 8;

struct SectionName {
  const char* id;
  const char* title;
};

/// In the order of View.
constexpr std::array<SectionName, 5> views{{{"timelines", "Timelines"},
                                            {"error", "Error over time"},
                                            {"messages", "Message time by size"},
                                            {"links", "Link load"},
                                            {"parts", "Parts of the error"}}};

const SectionName& section_of(View view) { return views[static_cast<std::size_t>(view)]; }

Html section(const SectionName& name, const Html& content) {
  return element("section", element("h3", name.title) + content,
                 Attributes{{{"id", name.id}, {"class", "card"}}});
}

Html evidence_link(const Finding& finding, View view) {
  constexpr std::size_t most_marked = 4096;
  nlohmann::json evidence{
      {"ranks", finding.ranks.size() <= most_marked ? finding.ranks : std::vector<Rank>{}}};
  if (!finding.period.empty()) {
    evidence["from"] = 1e9 * to_seconds(finding.period.from);
    evidence["to"] = 1e9 * to_seconds(finding.period.to);
  }
  return element("a", text(section_of(view).title),
                 Attributes{{{"href", fmt::format("#{}", section_of(view).id)},
                             {"data-evidence", evidence.dump()}}});
}

Html finding_card(const Finding& finding, Duration run) {
  Html links = text("See: ") + evidence_link(finding, finding.view);
  if (finding.view != View::timeline && !finding.period.empty()) {
    links += text("· ") + evidence_link(finding, View::timeline);
  }
  return element(
      "article",
      element("h3", badge(finding.kind, Tone::neutral) +
                        text(fmt::format("{}, {:.1f}% of the run", time_text(finding.seconds),
                                         100 * (finding.seconds / run)))) +
          element("p", finding.summary) +
          element("p", element("b", "Next:") + text(finding.advice)) +
          element("p", text(fmt::format("Where: {}. ", evidence_text(finding))) + links, "faint"),
      "card finding");
}

Html verdict_and_findings(const Validation& result) {
  Html html = element("p", result.verdict(), "verdict");
  html += tiles({{"Predicted", to_text(result.prediction.time)},
                 {"Measured", to_text(result.measured())},
                 {"Error", error_text(result.error())},
                 {"Ranks", with_commas(result.compared.trace->ranks())},
                 {"Findings", std::to_string(result.findings.size())}});
  for (const Finding& finding : result.findings) {
    html += finding_card(finding, result.measured());
  }
  for (const std::string& note : result.notes) {
    html += element("p", note, "note");
  }
  return html;
}

Html timelines(const Validation& result, const Progress& progress) {
  std::vector<Rank> ranks;
  std::vector<Duration> moments;
  for (const Finding& finding :
       std::span{result.findings}.first(std::min(findings_in_detail, result.findings.size()))) {
    std::copy_n(finding.ranks.begin(), std::min(ranks_per_finding, finding.ranks.size()),
                std::back_inserter(ranks));
    if (!finding.period.empty()) {
      moments.push_back(finding.period.from);
    }
  }
  return timeline_figure(record_timeline(result.comparison, ranks, moments, progress),
                         result.comparison);
}

Html part_tables(const Validation& result) {
  constexpr std::size_t most_rows = 16;
  Html html = element("p",
                      "Each table adds up to the error. Times are sums over the ranks, divided by "
                      "their number. What does not arise in a part is its waiting for errors "
                      "elsewhere.",
                      "faint");
  for (const Split& split : result.splits) {
    std::vector<std::vector<std::string>> rows;
    std::ranges::transform(split.shortened(most_rows).parts, std::back_inserter(rows), part_cells);
    const Html parts = table({split.by, ">calls", ">measured", ">error", ">arising here"}, rows);
    html += &split == result.splits.data() ? parts : folded("By " + split.by, parts);
  }
  return html;
}

Html what_was_compared(const Validation& result) {
  const Scenario& scenario = result.compared;
  std::vector<std::vector<std::string>> facts{
      {"platform", scenario.platform.source},
      {"network model", std::string{name_of(result.comparison.network)}},
      {"ranks", scenario.placement.description},
      {"real run shown", scenario.trace->directory().string()}};
  for (const auto& [key, value] : scenario.trace->properties()) {
    facts.push_back({key, value});
  }
  std::vector<std::vector<std::string>> runs;
  runs.reserve(result.runs.size());
  for (const auto& [trace, outline] : result.runs) {
    runs.push_back({trace->directory().string(), to_text(outline.time),
                    error_text(relative_error(result.prediction.time, outline.time))});
  }
  return table({}, facts) +
         (runs.size() > 1 ? table({"run", ">measured", ">error"}, runs) : Html{});
}

}  // namespace

std::string validation_report(const Validation& result, const Progress& progress) {
  const Comparison& comparison = result.comparison;
  Html body = verdict_and_findings(result);
  body += section(section_of(View::timeline), timelines(result, progress));
  body += element("div",
                  section(section_of(View::error_over_time), error_over_time_figure(comparison)) +
                      section(section_of(View::message_times), message_times_figure(comparison)) +
                      section({"matrix", "Communication matrix"}, matrix_figure(comparison)) +
                      section(section_of(View::link_load), link_load_figure(result)),
                  "cards");
  body += section(section_of(View::parts), part_tables(result));
  body += section({"inputs", "What was compared"}, what_was_compared(result));
  return page("Validation report", body, canvas_scripts);
}

}  // namespace gapsim::report
