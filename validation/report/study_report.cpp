#include "validation/report/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/analysis/value_list.hpp"
#include "sim/base/text.hpp"

namespace gapsim::report {
namespace {

constexpr std::size_t most_curves = 12;

bool shows_platform(const Study& study) {
  return study.platforms.size() > 1 || study.variations.empty();
}

/// Fills `places` with where each value lies along the axis.
Plot::Axis axis_of(const Variation& variation, std::vector<double>& places) {
  Plot::Axis axis{variation.key};
  for (const std::string& value : variation.values) {
    const std::optional<Magnitude> magnitude = magnitude_of(value);
    if (!magnitude) {
      places.clear();
      break;
    }
    places.push_back(magnitude->number);
    axis.unit = magnitude->unit;
    axis.label = variation.key +
                 (magnitude->unit_name.empty() ? "" : fmt::format(" ({})", magnitude->unit_name));
  }
  if (places.empty()) {
    while (places.size() < variation.values.size()) {
      places.push_back(static_cast<double>(places.size()));
    }
    return {.label = variation.key, .categories = variation.values};
  }
  const auto [low, high] = std::ranges::minmax(places);
  axis.logarithmic = low > 0 && high >= 8 * low;
  return axis;
}

std::string csv_cell(std::string_view words) {
  const std::string shown = printable(words);
  const std::size_t first = shown.find_first_not_of(' ');
  std::string cell = first != shown.npos && shown.find_first_of("=+-@") == first ? "\"'" : "\"";
  for (const char letter : shown) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell + "\",";
}

}  // namespace

std::vector<std::string> study_headings(const Study& study) {
  std::vector<std::string> headings(shows_platform(study) ? 1 : 0, "platform");
  for (const Variation& variation : study.variations) {
    headings.push_back(variation.key);
  }
  return headings;
}

std::vector<std::string> study_labels(const Study& study, std::size_t point) {
  const std::vector<std::size_t> chosen = study.choices(point);
  std::vector<std::string> labels(shows_platform(study) ? 1 : 0, study.platforms[chosen[0]]);
  for (std::size_t axis = 0; axis < study.variations.size(); ++axis) {
    labels.push_back(study.variations[axis].values[chosen[axis + 1]]);
  }
  return labels;
}

bool has_energy(const StudyResults& results) {
  return std::ranges::any_of(
      results.points, [](const PointResult& point) { return point.median.joules.has_value(); });
}

std::vector<Plot> study_plots(const Study& study, const StudyResults& results) {
  const auto longest = std::ranges::max_element(
      study.variations, {}, [](const Variation& one) { return one.values.size(); });
  const std::size_t along = study.variations.empty() ? 0 : 1 + (longest - study.variations.begin());
  std::vector<double> places;
  const Plot::Axis x =
      axis_of(along == 0 ? Variation{"platform", study.platforms} : *longest, places);
  const Plot::Mark mark = x.categories.empty() ? Plot::Mark::line : Plot::Mark::bars;

  std::vector<Plot> plots{{"Run time", x, {"time", Plot::Unit::seconds}},
                          {"Energy", x, {"joules"}}};
  Plot::Series spread{"95% of runs lie between", Plot::Mark::dots};
  std::map<std::string, std::size_t> curves;
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    std::vector<std::string> labels = study_labels(study, index);
    labels.erase(labels.begin() + static_cast<std::ptrdiff_t>(along) -
                 (shows_platform(study) ? 0 : 1));
    const std::string name =
        labels.empty() ? "predicted" : fmt::format("{}", fmt::join(labels, ", "));
    const std::size_t curve = curves.try_emplace(name, curves.size()).first->second;
    const PointResult& point = results.points[index];
    if (curve >= most_curves || !point.error.empty()) {
      continue;
    }
    const double place = places[study.choices(index)[along]];
    const std::array values{to_seconds(point.median.time), point.median.joules.value_or(0)};
    for (std::size_t plot = 0; plot < plots.size(); ++plot) {
      plots[plot].series.resize(std::max(plots[plot].series.size(), curve + 1));
      Plot::Series& series = plots[plot].series[curve];
      series = {name, mark, std::move(series.points)};
      series.points.insert(std::ranges::upper_bound(series.points, place, {}, &Point::x),
                           {place, values[plot]});
    }
    spread.points.insert(spread.points.end(),
                         {{place, to_seconds(point.low)}, {place, to_seconds(point.high)}});
  }
  if (study.seeds > 0) {
    plots[0].series.push_back(spread);
  }
  plots[0].title +=
      curves.size() > most_curves ? fmt::format(", first {} curves", most_curves) : "";
  plots.resize(has_energy(results) ? 2 : 1);
  return plots;
}

std::string study_csv(const Study& study, const StudyResults& results) {
  std::string text;
  for (const std::string& heading : study_headings(study)) {
    text += csv_cell(heading);
  }
  text +=
      "predicted_seconds,low_seconds,high_seconds,computing_seconds,waiting_seconds,joules,error\n";
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    for (const std::string& label : study_labels(study, index)) {
      text += csv_cell(label);
    }
    const auto& [error, run, low, high] = results.points[index];
    if (error.empty()) {
      text += fmt::format("{},{},{},{},{},{},\n", to_seconds(run.time), to_seconds(low),
                          to_seconds(high), to_seconds(run.computing), to_seconds(run.waiting),
                          run.joules ? fmt::to_string(*run.joules) : "");
    } else {
      text += ",,,,,," + csv_cell(error.substr(0, error.find('\n')));
      text.back() = '\n';
    }
  }
  return text;
}

}  // namespace gapsim::report
