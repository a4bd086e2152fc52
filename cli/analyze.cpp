#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/scenario.hpp"
#include "sim/analysis/analysis.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::string report;
  std::optional<int> jobs;
};

constexpr std::size_t rows_shown = 8;

Digest::Section path_section(const Analysis& analysis) {
  Digest::Section section{"Critical path", {"", ">", ">"}};
  Plot plot{"What the critical path is made of",
            {},
            {"time", Plot::Unit::seconds},
            {{"on the path", Plot::Mark::bars}}};
  for (std::size_t part = 0; part < path_part_names.size(); ++part) {
    const Duration time = analysis.path.parts.times[part];
    if (static_cast<PathPart>(part) != PathPart::idle || time > Duration::zero()) {
      section.rows.push_back({std::string{path_part_names[part]}, to_text(time),
                              share(time, analysis.prediction.time)});
      plot.x.categories.emplace_back(path_part_names[part]);
      plot.series[0].points.push_back({static_cast<double>(part), to_seconds(time)});
    }
  }
  section.plots.push_back(plot);
  return section;
}

/// Ranks or phases, those with most of the path first.
Digest::Section owners_section(const std::string& owner,
                               const std::map<std::int32_t, PathParts>& owners, Duration run) {
  std::vector<std::pair<std::int32_t, PathParts>> sorted{owners.begin(), owners.end()};
  std::ranges::stable_sort(sorted, std::greater{}, [](auto& one) { return one.second.total(); });
  Digest::Section section{"Critical path by " + owner, {">" + owner, ">time", ">share"}};
  const auto shown = static_cast<std::size_t>(PathPart::idle);
  for (std::size_t part = 0; part < shown; ++part) {
    section.headings.push_back(fmt::format(">{}", path_part_names[part]));
  }
  for (const auto& [number, parts] : std::span{sorted}.first(std::min(sorted.size(), rows_shown))) {
    section.rows.push_back(
        {std::to_string(number), to_text(parts.total()), share(parts.total(), run)});
    for (std::size_t part = 0; part < shown; ++part) {
      section.rows.back().push_back(share(parts.times[part], run));
    }
  }
  if (sorted.size() > rows_shown) {
    section.remark =
        fmt::format("The path visits {}; --json lists all.", counted(sorted.size(), owner));
  }
  return section;
}

Digest::Section waits_section(const Analysis& analysis) {
  Digest::Section section{"Wait states", {"kind", "in", ">calls", ">a rank", ">of the run"}};
  for (const WaitState& state :
       std::span{analysis.waits}.first(std::min(analysis.waits.size(), rows_shown))) {
    section.rows.push_back({std::string{wait_kind_names[static_cast<std::size_t>(state.kind)]},
                            state.function, with_commas(state.calls), to_text(state.per_rank),
                            share(state.per_rank, analysis.prediction.time)});
  }
  section.remark = analysis.waits.empty() ? "No rank waits for a late partner." : "";
  return section;
}

Digest::Section efficiency_section(const Analysis& analysis) {
  const Efficiency& efficiency = analysis.efficiency;
  return {"Efficiency",
          {"", ">", ""},
          {{"parallel", percent(efficiency.parallel), "load balance x communication"},
           {"load balance", percent(efficiency.load_balance), "mean computation over the longest"},
           {"communication", percent(efficiency.communication), "serialisation x transfer"},
           {"serialisation", percent(efficiency.serialisation), "what dependencies leave"},
           {"transfer", percent(efficiency.transfer),
            "an ideal network gives " + to_text(analysis.ideal_time)}}};
}

Digest::Section sensitivity_section(const Analysis& analysis) {
  Digest::Section section{"Sensitivity", {"parameter", ">each added", ">adds", ">of the run"}};
  for (std::size_t index = 0; index < parameter_names.size(); ++index) {
    const auto [step, slope] = analysis.sensitivities[index];
    const auto parameter = static_cast<Parameter>(index);
    const double unit =
        parameter == Parameter::computation ? step : std::pow(10, std::round(std::log10(step)));
    const std::string unit_text = parameter == Parameter::computation ? percent(unit)
                                  : parameter == Parameter::gap_per_byte
                                      ? spell_time_per_byte({1e12 * unit}, 3)
                                      : to_text(from_seconds(unit));
    const double run = to_seconds(analysis.prediction.time);
    section.rows.push_back({std::string{parameter_names[index]}, unit_text,
                            to_text(from_seconds(slope * unit)),
                            fmt::format("{:.3g}%", run > 0 ? 100 * slope * unit / run : 0)});
  }
  if (analysis.jumps) {
    section.remark =
        "Small changes reorder this run's messages and make its time jump, so these "
        "come from steps of 20%. 'gapsim explore' draws the curves.";
  }
  return section;
}

Digest::Section tolerance_section(const LatencyCurve& curve) {
  Digest::Section section{"Latency tolerance", {">slower by", ">at an added L of"}};
  Plot plot{"Run time against added latency",
            {"added L", Plot::Unit::seconds},
            {"slowdown", Plot::Unit::percent},
            {{"replays", Plot::Mark::line}, {"tolerances", Plot::Mark::dots}}};
  for (const auto& [slowdown, at_least, at_most] : curve.tolerances) {
    const bool sharp = to_seconds(at_most) <= 1.02 * to_seconds(at_least);
    section.rows.push_back({fmt::format("{:g}%", 100 * slowdown),
                            (sharp ? "" : to_text(at_least) + " to ") + to_text(at_most)});
    plot.series[1].points.push_back({to_seconds(at_most), 100 * slowdown});
  }
  if (curve.tolerances.empty()) {
    section.remark = "The network's latency does not slow this run.";
    return section;
  }
  for (const Point point : curve.points) {
    if (point.x <= 2 * plot.series[1].points.back().x) {
      plot.series[0].points.push_back({point.x, 100 * (point.y / curve.points[0].y - 1)});
    }
  }
  section.plots.push_back(plot);
  return section;
}

Digest::Section shares_section(const Analysis& analysis) {
  Digest::Section section{"Work shares", {">speed", ">ranks", ">now", ">balanced", ">a rank"}};
  for (const WorkShare& one : analysis.work.shares) {
    section.rows.push_back(
        {fmt::format("{:.3g}x", one.speed), with_commas(one.ranks.size()), percent(one.now),
         percent(one.balanced),
         fmt::format("{:.4g}%", 100 * one.balanced / static_cast<double>(one.ranks.size()))});
  }
  section.remark = fmt::format(
      "With these shares and the same messages, the run takes {} ({}).",
      to_text(analysis.work.balanced_time),
      change(to_seconds(analysis.work.balanced_time), to_seconds(analysis.prediction.time)));
  return section;
}

Digest digest_of(const LoadedScenario& loaded, const Analysis& analysis) {
  const Duration run = analysis.prediction.time;
  Digest digest{"Where the time goes",
                loaded.overview("Predicted time", to_text(run)),
                {path_section(analysis), owners_section("rank", analysis.path.by_rank, run)},
                loaded.caveats(analysis.prediction)};
  if (analysis.path.by_phase.size() > 1) {
    digest.sections.push_back(owners_section("phase", analysis.path.by_phase, run));
  }
  digest.sections.insert(digest.sections.end(),
                         {waits_section(analysis), efficiency_section(analysis),
                          sensitivity_section(analysis), tolerance_section(analysis.latency)});
  if (!analysis.work.shares.empty()) {
    digest.sections.push_back(shares_section(analysis));
  }
  return digest;
}

Json parts_json(const PathParts& parts) {
  Json object = Json::object();
  for (std::size_t part = 0; part < path_part_names.size(); ++part) {
    object[std::string{path_part_names[part]}] = to_seconds(parts.times[part]);
  }
  return object;
}

Json owners_json(const char* owner, const std::map<std::int32_t, PathParts>& owners) {
  Json list = Json::array();
  for (const auto& [number, parts] : owners) {
    list.push_back(
        {{owner, number}, {"seconds", to_seconds(parts.total())}, {"parts", parts_json(parts)}});
  }
  return list;
}

void add_what_ifs(Json& object, const Analysis& analysis) {
  for (std::size_t index = 0; index < parameter_names.size(); ++index) {
    const std::string name{parameter_names[index]};
    object["sensitivity"][name] = analysis.sensitivities[index].slope;
    object["sensitivity_step"][name] = analysis.sensitivities[index].step;
  }
  object["time_jumps"] = analysis.jumps;
  object["latency_tolerance"] = Json::array();
  for (const Tolerance& tolerance : analysis.latency.tolerances) {
    object["latency_tolerance"].push_back({{"slowdown_percent", 100 * tolerance.slowdown},
                                           {"added_seconds", to_seconds(tolerance.at_most)},
                                           {"at_least_seconds", to_seconds(tolerance.at_least)}});
  }
  for (const WorkShare& one : analysis.work.shares) {
    object["work_shares"].push_back({{"speed", one.speed},
                                     {"ranks", as_ranges(one.ranks)},
                                     {"now", one.now},
                                     {"balanced", one.balanced}});
    object["balanced_seconds"] = to_seconds(analysis.work.balanced_time);
  }
}

Json to_json(const LoadedScenario& loaded, const Analysis& analysis) {
  Json object{{"predicted_seconds", to_seconds(analysis.prediction.time)}};
  loaded.describe(object);
  object["critical_path"] = parts_json(analysis.path.parts);
  object["critical_path_by_rank"] = owners_json("rank", analysis.path.by_rank);
  object["critical_path_by_phase"] = owners_json("phase", analysis.path.by_phase);
  object["wait_states"] = Json::array();
  for (const WaitState& state : analysis.waits) {
    object["wait_states"].push_back(
        {{"kind", wait_kind_names[static_cast<std::size_t>(state.kind)]},
         {"function", state.function},
         {"calls", state.calls},
         {"seconds_per_rank", to_seconds(state.per_rank)}});
  }
  const Efficiency& efficiency = analysis.efficiency;
  object["efficiency"] = {{"parallel", efficiency.parallel},
                          {"load_balance", efficiency.load_balance},
                          {"communication", efficiency.communication},
                          {"serialisation", efficiency.serialisation},
                          {"transfer", efficiency.transfer}};
  object["ideal_network_seconds"] = to_seconds(analysis.ideal_time);
  add_what_ifs(object, analysis);
  object["replays"] = analysis.replays;
  object["notes"] = loaded.caveats(analysis.prediction);
  return object;
}

ExitStatus run(const Arguments& arguments) {
  const LoadedScenario loaded{arguments};
  const Analysis analysis = analyze(
      loaded.scenario,
      {loaded.options.network, thread_count(arguments.jobs), ProgressBar{"analyzing"}.callback()});
  present(digest_of(loaded, analysis), to_json(loaded, analysis), arguments.json, arguments.report);
  return ExitStatus::success;
}

}  // namespace

Command analyze_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"analyze", "Say what limits a run: critical path, waiting, sensitivity",
          "  gapsim analyze --platform cluster.yaml trace/\n"
          "  gapsim analyze --platform cluster.yaml trace/ --report analysis.html",
          arguments->options({report_option(arguments->report), jobs_option(arguments->jobs)}),
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
