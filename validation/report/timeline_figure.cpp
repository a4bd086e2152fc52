#include "validation/report/timeline_figure.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace gapsim::report {
namespace {

using validation::Timeline;

std::int64_t nanoseconds_of(Duration time) { return std::chrono::round<Nanoseconds>(time).count(); }

/// A position in timeline.js's KINDS.
int kind_of(Operation purpose) {
  if (purpose == Operation::send) {
    return 1;
  }
  if (is_collective(purpose)) {
    return 2;
  }
  return validation::family_of(purpose) == Operation::send ? 0 : 3;
}

/// Numbers the distinct descriptions of calls.
class Labels {
 public:
  explicit Labels(const Trace& trace) : trace_{trace} {}

  std::int64_t number_of(const Timeline::Span& span) {
    constexpr std::size_t most_with_sizes = 2000;
    const int kind = kind_of(span.purpose);
    const std::optional<Bytes> size = list.size() < most_with_sizes ? span.size : std::nullopt;
    const auto [entry, is_new] = numbers_.try_emplace({span.function, kind, size}, list.size());
    if (is_new) {
      list.emplace_back(
          trace_.function_names()[span.function] + (size ? " of " + to_text(*size) : ""), kind);
    }
    return entry->second;
  }

  std::vector<std::tuple<std::string, int>> list;

 private:
  const Trace& trace_;
  std::map<std::tuple<std::uint16_t, int, std::optional<Bytes>>, std::int64_t> numbers_;
};

std::vector<std::int64_t> packed(const Timeline::Row& row, Labels& labels) {
  std::vector<std::int64_t> numbers;
  Timeline::Both<std::int64_t> clocks{};
  CallNumber next = 0;
  for (const Timeline::Span& span : row.spans) {
    const std::int64_t label = labels.number_of(span);
    numbers.push_back(span.number == next ? label : -1 - label);
    next = span.number + 1;
    for (const std::size_t side : {0, 1}) {
      for (const Duration time : {span.time[side].from, span.time[side].to}) {
        numbers.push_back(nanoseconds_of(time) - std::exchange(clocks[side], nanoseconds_of(time)));
      }
    }
  }
  return numbers;
}

/// A letter a cell, from a for none to z for all.
std::string shades_of(const std::vector<float>& cells) {
  std::string letters(cells.size(), 'a');
  std::ranges::transform(cells, letters.begin(), [](float share) {
    return static_cast<char>('a' + std::lround(25 * std::clamp(share, 0.F, 1.F)));
  });
  return letters;
}

}  // namespace

Html timeline_figure(const Timeline& timeline, const validation::Comparison& comparison) {
  const Trace& trace = comparison.trace();
  Labels labels{trace};
  nlohmann::json data{
      {"columns", Timeline::columns},
      {"opening", std::max<std::int64_t>(nanoseconds_of(timeline.opening), 1)},
      {"ends",
       {nanoseconds_of(comparison.measured.time), nanoseconds_of(comparison.prediction.time)}},
      {"calls_per_row", trace.records() / trace.ranks()},
      {"arrows", timeline.arrows}};
  for (const Timeline::Row& row : timeline.rows) {
    data["ranks"].push_back(row.rank);
    data["calls"].push_back(packed(row, labels));
  }
  data["labels"] = labels.list;
  for (const auto& [length, computing] : timeline.rasters) {
    data["rasters"].push_back(
        {{"length", nanoseconds_of(length)},
         {"shades", std::array{shades_of(computing[0]), shades_of(computing[1])}}});
  }

  std::string caption = "Drag to zoom, or hold Ctrl and scroll. Arrows are messages.";
  if (std::ssize(timeline.rows) < trace.ranks()) {
    caption += fmt::format(" It shows {} of {}.", with_commas(timeline.rows.size()),
                           counted(trace.ranks(), "rank"));
  }
  if (!timeline.every_call) {
    caption +=
        " Single calls are kept at the start and where findings begin; elsewhere the shade "
        "is the share of computing.";
  }
  return figure("data-timeline", caption, data);
}

}  // namespace gapsim::report
