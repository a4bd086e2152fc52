#include "validation/report/calibration_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "validation/report/page.hpp"

namespace gapsim::report {
namespace {

using fit::Curve;
using fit::Experiment;
using fit::FittedTransport;
using enum Plot::Unit;
using enum Plot::Mark;

Plot::Axis size_axis() { return {"message size", bytes, true}; }

/// The model at the measured sizes, and on both sides of each break, so that steps are upright.
Curve modelled(const FittedTransport& fitted, Bytes limit,
               const std::function<Duration(Bytes)>& model) {
  Curve curve = fitted.timings.one_way();
  for (const Segment& segment : fitted.transport.segments) {
    const double from = to_number(segment.from);
    curve.insert(curve.end(), {{std::max(from - 1, 0.0)}, {from}});
  }
  std::erase_if(curve, [&](const Point& point) { return point.x > to_number(limit); });
  std::ranges::sort(curve, {}, &Point::x);
  for (Point& point : curve) {
    point.y = to_seconds(model(fit::to_bytes(point.x)));
  }
  return curve;
}

Curve eager_part(const FittedTransport& fitted, const Curve& curve) {
  const auto part = fit::between(curve, 0, to_number(fitted.transport.eager_limit));
  return {part.begin(), part.end()};
}

Plot one_way_plot(const FittedTransport& fitted) {
  const auto model = [&](Bytes size) { return fitted.transport.one_way_time(size); };
  return {"Half a round trip",
          size_axis(),
          {"time", seconds, true},
          {{"measured (median)", dots, fitted.timings.one_way()},
           {"platform", line, modelled(fitted, unlimited_bytes, model)}}};
}

Plot error_plot(const FittedTransport& fitted) {
  Curve errors = fitted.timings.one_way();
  for (Point& point : errors) {
    point.y =
        100 * (to_seconds(fitted.transport.one_way_time(fit::to_bytes(point.x))) / point.y - 1);
  }
  return {"How far the platform is from the measurement",
          size_axis(),
          {"error", percent},
          {{"round trip", dots, errors}}};
}

Plot overhead_plot(const FittedTransport& fitted) {
  Plot plot{"Overheads of eager messages", size_axis(), {"time", seconds, true}};
  const auto add = [&](const char* call, Experiment experiment, Duration MessageCost::*cost) {
    const auto model = [&](Bytes size) { return fitted.transport.cost(size).*cost; };
    plot.series.push_back({call, dots, eager_part(fitted, fitted.timings.by_size(experiment))});
    plot.series.push_back({"its fit", line, modelled(fitted, fitted.transport.eager_limit, model)});
  };
  const bool has_isends = !fitted.timings.of(Experiment::isend).empty();
  add(has_isends ? "MPI_Isend" : "MPI_Send", has_isends ? Experiment::isend : Experiment::send,
      &MessageCost::isend_overhead);
  add("MPI_Recv", Experiment::receive, &MessageCost::receive_overhead);
  return plot;
}

Plot gap_plot(const FittedTransport& fitted) {
  const auto model = [&](Bytes size) { return fit::train_pace(fitted.transport, size); };
  return {"Time per message in a train",
          size_axis(),
          {"time", seconds, true},
          {{"measured", dots, eager_part(fitted, fitted.timings.gaps())},
           {"platform", line, modelled(fitted, fitted.transport.eager_limit, model)}}};
}

Html verdict_card(std::size_t number, const fit::Verdict& verdict) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::neutral};
  const bool measured = verdict.outcome != fit::Verdict::Outcome::not_measured;
  Html card = element("h3", fmt::format("{}. {}", number, verdict.question));
  card +=
      element("p", badge(fmt::format("LogGP {}", measured ? name_of(verdict.outcome) : "untested"),
                         tones[static_cast<std::size_t>(verdict.outcome)]) +
                       text(verdict.answer));
  return element("article", measured ? card + figure(verdict.plot) : card, "card");
}

Html transport_section(const FittedTransport& fitted) {
  const std::string_view where = title_of(fitted.timings.scope);
  Html plots;
  for (const Plot& plot :
       {one_way_plot(fitted), error_plot(fitted), overhead_plot(fitted), gap_plot(fitted)}) {
    if (!plot.series.front().points.empty()) {
      plots += element("div", figure(plot), "card");
    }
  }
  Html verdicts;
  for (std::size_t index = 0; index < fitted.verdicts.size(); ++index) {
    verdicts += verdict_card(index + 1, fitted.verdicts[index]);
  }
  return element("h2", fmt::format("Messages {}", where)) + tiles(headline_figures(fitted)) +
         element("div", plots, "cards") +
         element("p", fmt::format("Median errors: {}.", describe(fitted.quality)), "faint") +
         element("h2", fmt::format("Does LogGP hold {}?", where)) +
         element("p",
                 "The verdicts are on the textbook model. The platform goes beyond it where "
                 "they refute it: with handshakes, a progress rule, buffers and shared links.",
                 "faint") +
         element("div", verdicts, "cards");
}

}  // namespace

std::string calibration_report(const fit::Calibration& calibration) {
  std::vector<std::vector<std::string>> facts;
  facts.reserve(calibration.facts.size());
  for (const auto& [label, value] : calibration.facts) {
    facts.push_back({label, value});
  }
  Html body = table({}, facts);
  for (const std::string& warning : calibration.warnings) {
    body += element("p", "Note: " + warning + ".", "note");
  }
  for (const FittedTransport& fitted : calibration.transports) {
    body += transport_section(fitted);
  }
  body += folded("The platform file", element("pre", platform_text(calibration)));
  return page("Calibration report", body);
}

}  // namespace gapsim::report
