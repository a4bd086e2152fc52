#include "validation/report/validation_figures.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

namespace gapsim::report {
namespace {

using namespace validation;

/// Drawn by heat_map.js. The rows are the categories of `y`.
struct HeatMap {
  std::string title;
  Plot::Axis x;
  Plot::Axis y;
  Plot::Axis value;
  double extent = 0;  ///< Of x.
  double full = 0;    ///< The value of the strongest colour.
  std::vector<double> values;
};

Html heat_map_figure(const HeatMap& map) {
  if (map.values.empty() || map.full <= 0) {
    return element("p", "The run sends no data.", "faint");
  }
  return figure("data-heat-map", map.title,
                {{"x", to_json(map.x)},
                 {"y", to_json(map.y)},
                 {"value", to_json(map.value)},
                 {"extent", map.extent},
                 {"full", map.full},
                 {"columns", map.values.size() / map.y.categories.size()},
                 {"values", map.values}});
}

Plot::Series running_total(std::string name, Plot::Mark mark, const Ledger& ledger) {
  Plot::Series series{std::move(name), mark, {{0, 0}}};
  for (std::size_t bin = 0; bin < ledger.by_time.size(); ++bin) {
    series.points.push_back(
        {to_seconds(ledger.bins.start(bin + 1)),
         series.points.back().y +
             ledger.by_time[bin].count() / static_cast<double>(ledger.by_rank.size())});
  }
  return series;
}

std::vector<std::uint32_t> links_to_show(const Validation& result) {
  constexpr std::size_t most = 24;
  const Links& links = result.comparison.traffic.links;
  std::vector<std::pair<Seconds, std::uint32_t>> ranked;
  for (std::uint32_t link = 0; link < links.all().size(); ++link) {
    const bool named = std::ranges::any_of(result.findings, [&](const Finding& finding) {
      return !finding.link.empty() && (links.name(link) + ' ').starts_with(finding.link + ' ');
    });
    if (links.all()[link].bytes > 0_B) {
      ranked.emplace_back(named ? Seconds::max() : links.all()[link].busy(), link);
    }
  }
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
  std::vector<std::uint32_t> shown(std::min(most, ranked.size()));
  std::ranges::transform(std::span{ranked}.first(shown.size()), shown.begin(),
                         [](const auto& entry) { return entry.second; });
  return shown;
}

}  // namespace

Html error_over_time_figure(const Comparison& comparison) {
  return figure({"Predicted less measured time, for the mean rank",
                 {"time in the real run", Plot::Unit::seconds},
                 {"error so far", Plot::Unit::seconds},
                 {running_total("all", Plot::Mark::line, comparison.errors),
                  running_total("arising in the rank's own calls", Plot::Mark::dashes,
                                comparison.own_errors)}});
}

Html message_times_figure(const Comparison& comparison) {
  Plot plot{"From a send to the end of a waiting receive; a sample",
            {"size", Plot::Unit::bytes, true},
            {"time", Plot::Unit::seconds, true}};
  for (const std::size_t within_node : {0, 1}) {
    const char* where = within_node == 1 ? "within a node" : "between nodes";
    Plot::Series measured{fmt::format("measured {}", where)};
    Plot::Series modelled{fmt::format("modelled {}", where)};
    for (const Samples& samples : comparison.traffic.samples[within_node]) {
      for (const MessageSample& sample : samples.kept()) {
        const auto size = static_cast<double>(count(std::max(sample.size, 1_B)));
        measured.points.push_back({size, to_seconds(sample.measured)});
        modelled.points.push_back({size, to_seconds(sample.modelled)});
      }
    }
    if (!measured.points.empty()) {
      plot.series.insert(plot.series.end(), {measured, modelled});
    }
  }
  return plot.series.empty()
             ? element("p", "No receive of the program was waiting for its message.", "faint")
             : figure(plot);
}

Html matrix_figure(const Comparison& comparison) {
  const Traffic& traffic = comparison.traffic;
  std::vector<std::string> groups;
  for (Rank first = 0; first < comparison.trace().ranks(); first += traffic.ranks_per_cell) {
    const Rank last = std::min(first + traffic.ranks_per_cell, comparison.trace().ranks()) - 1;
    groups.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return heat_map_figure({.title = "Each sender's row, with the modelled traffic of collectives",
                          .x = {.label = "receiver", .categories = groups},
                          .y = {.label = "sender", .categories = groups},
                          .value = {"sent", Plot::Unit::bytes},
                          .extent = static_cast<double>(groups.size()),
                          .full = std::ranges::max(traffic.matrix),
                          .values = traffic.matrix});
}

Html link_load_figure(const Validation& result) {
  const Links& links = result.comparison.traffic.links;
  HeatMap map{.title = "The program's own traffic from its measured starts, busiest links first",
              .x = {"time", Plot::Unit::seconds},
              .y = {.label = "link"},
              .value = {"of the link's rate", Plot::Unit::percent},
              .extent = to_seconds(result.measured())};
  for (const std::uint32_t link : links_to_show(result)) {
    const LinkUse& use = links.all()[link];
    map.y.categories.push_back(links.name(link));
    for (std::size_t bin = 0; bin < links.bins().size(); ++bin) {
      const double percent = 100 * links.load(link, bin) * use.rate.picoseconds /
                             static_cast<double>(links.bins().width().count());
      map.values.push_back(std::round(100 * percent) / 100);
      map.full = std::clamp(std::ceil(percent), std::max(map.full, 1.0), 100.0);
    }
  }
  return heat_map_figure(map);
}

}  // namespace gapsim::report
