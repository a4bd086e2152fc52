#include "validation/compare/timeline.hpp"

namespace gapsim::validation {
namespace {

constexpr Rank most_rows = 1024;
constexpr std::size_t most_spans = 100'000;
constexpr std::size_t most_arrows = 50'000;
constexpr std::int32_t not_shown = -1;

class TimelineRecorder final : public Observer {
 public:
  TimelineRecorder(const Comparison& comparison, std::span<const Rank> ranks,
                   std::vector<Duration> moments)
      : measured_{comparison.trace(), comparison.measured.origin},
        row_of_(comparison.trace().ranks(), not_shown) {
    const double calls = choose_rows(comparison.trace(), ranks);
    const auto rows = static_cast<double>(timeline_.rows.size());
    const Duration length = std::max(comparison.measured.time, comparison.prediction.time);
    const auto time_for = [&](double wanted) {
      return from_seconds(to_seconds(length) * std::min(wanted / calls, 1.0));
    };
    // Many ranks show their pattern over more calls than a few do.
    timeline_.opening = time_for(rows * std::clamp(2 * rows, 120.0, 400.0));
    add_raster(length);
    timeline_.every_call = calls <= most_spans;
    if (timeline_.every_call) {
      windows_.push_back({Duration::min(), Duration::max()});
      return;
    }
    if (2 * timeline_.opening < length) {
      add_raster(timeline_.opening);
    }
    std::erase(moments, Duration{});
    moments.emplace_back();
    const Duration window = time_for(0.8 * most_spans / static_cast<double>(moments.size()));
    for (const Duration moment : moments) {
      const Duration from = std::max(moment - window / 4, Duration{});
      windows_.push_back({from, from + window});
    }
  }

  void on_call(const CallEvent& event) override {
    const std::int32_t row = row_of_[event.rank];
    if (row == not_shown) {
      return;
    }
    const MeasuredCall& call = measured_.advance(event.rank);
    shade(row, 0, call.start - call.compute, call.start);
    shade(row, 1, event.start - event.compute, event.start);
    if (spans_ < most_spans && in_window(call)) {
      ++spans_;
      timeline_.rows[row].spans.push_back({event.number,
                                           call.call->function,
                                           call.purpose,
                                           call.size,
                                           {{{call.start, call.end}, {event.start, event.end}}}});
    }
  }

  void on_message(const MessageEvent& message) override {
    if (!is_internal(message.envelope.tag) && messages_.size() < most_arrows &&
        row_of_[message.envelope.source] != not_shown &&
        row_of_[message.destination] != not_shown && in_window(measured_[message.destination])) {
      messages_.push_back(message);
    }
  }

  Timeline finish() && {
    for (const MessageEvent& message : messages_) {
      const auto from = static_cast<std::size_t>(row_of_[message.envelope.source]);
      const auto to = static_cast<std::size_t>(row_of_[message.destination]);
      const auto send = find_span(from, message.send_call);
      const auto receive = find_span(to, message.wait_call);
      if (send && receive) {
        timeline_.arrows.push_back({from, *send, to, *receive});
      }
    }
    return std::move(timeline_);
  }

 private:
  /// Returns how many calls they make.
  double choose_rows(const Trace& trace, std::span<const Rank> wanted) {
    const Rank stride = (trace.ranks() - 1) / most_rows + 1;
    double calls = 0;
    for (Rank rank = 0; rank < trace.ranks(); ++rank) {
      if (rank % stride == 0 || std::ranges::count(wanted, rank) > 0) {
        row_of_[rank] = static_cast<std::int32_t>(timeline_.rows.size());
        timeline_.rows.push_back({rank});
        calls += static_cast<double>(trace.extent(rank).records);
      }
    }
    return std::max(calls, 1.0);
  }

  void add_raster(Duration length) {
    const std::vector<float> cells(timeline_.rows.size() * Timeline::columns);
    timeline_.rasters.push_back({length, {cells, cells}});
    bins_.emplace_back(length, Timeline::columns);
  }

  void shade(std::size_t row, std::size_t side, Duration from, Duration to) {
    for (std::size_t index = 0; index < bins_.size(); ++index) {
      Timeline::Raster& raster = timeline_.rasters[index];
      const Duration end = std::min(to, raster.length);
      if (from < end) {
        const double widths = Seconds{end - from} / bins_[index].width();
        bins_[index].spread(from, end, [&](std::size_t column, double share) {
          raster.computing[side][row * Timeline::columns + column] +=
              static_cast<float>(share * widths);
        });
      }
    }
  }

  [[nodiscard]] bool in_window(const MeasuredCall& call) const {
    return std::ranges::any_of(windows_, [&](const Period& window) {
      return call.end >= window.from && call.start - call.compute <= window.to;
    });
  }

  [[nodiscard]] std::optional<std::size_t> find_span(std::size_t row, CallNumber number) const {
    const std::vector<Timeline::Span>& spans = timeline_.rows[row].spans;
    const auto found = std::ranges::lower_bound(spans, number, {}, &Timeline::Span::number);
    if (found == spans.end() || found->number != number) {
      return std::nullopt;
    }
    return found - spans.begin();
  }

  MeasuredCalls measured_;
  std::vector<std::int32_t> row_of_;
  std::vector<Period> windows_;
  std::vector<TimeBins> bins_;
  std::vector<MessageEvent> messages_;
  std::size_t spans_ = 0;
  Timeline timeline_;
};

}  // namespace

Timeline record_timeline(const Comparison& comparison, std::span<const Rank> ranks,
                         std::vector<Duration> moments, const Progress& progress) {
  TimelineRecorder recorder{comparison, ranks, std::move(moments)};
  static_cast<void>(comparison.scenario.replay(
      {.network = comparison.network, .observer = &recorder, .progress = progress}));
  return std::move(recorder).finish();
}

}  // namespace gapsim::validation
