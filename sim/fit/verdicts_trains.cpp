// What LogGP says of messages in a row: each adds max(o, g), and the latency is paid once.

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "sim/base/text.hpp"
#include "sim/fit/piecewise.hpp"
#include "sim/fit/statistics.hpp"
#include "sim/fit/verdict.hpp"

namespace gapsim::fit {
namespace {

using enum Plot::Unit;
using enum Plot::Mark;

constexpr double tolerance = 0.15;

Curve evaluated(Curve curve, const std::function<double(double)>& model) {
  for (Point& point : curve) {
    point.y = model(point.x);
  }
  return curve;
}

/// The time that each further message adds, by the computation between sends.
Curve paces_by_pause(const Timings& timings) {
  const Curve lone = timings.one_way();
  const double reply = timings.shortest();
  Curve points;
  for (const Sample& train : timings.of(Experiment::paced_train)) {
    const double first = interpolate(lone, static_cast<double>(train.bytes)) + reply;
    points.push_back({train.pause, (train.seconds - first) / std::max(train.count - 1, 1)});
  }
  return medians(points);
}

std::string drift_answer(const Flood& flood, double predicted) {
  std::string answer = fmt::format(
      "Yes. With {} messages it gains {} on each, where g - o predicts {}. ",
      size_text(flood.bytes), time_text(flood.pace - flood.early_pace), time_text(predicted));
  const std::string lead =
      fmt::format("{:.0f} messages ({})", flood.lead, size_text(flood.lead * flood.bytes));
  return answer + (flood.held_back ? "Back-pressure stops it " + lead + " ahead."
                                   : "It was " + lead + " ahead, and still gaining, at the end.");
}

}  // namespace

Verdict overlap_verdict(const Evidence& evidence) {
  Verdict verdict{"Do o and g overlap, so that computation hides the gap?"};
  const Curve paces = paces_by_pause(evidence.timings);
  if (paces.size() < 4 || paces.front().x > 0 || paces.front().y <= 0) {
    return verdict;
  }
  const double gap = paces.front().y;
  const double length = evidence.timings.by_size(Experiment::paced_train).front().x;
  const double overhead =
      std::min(to_seconds(evidence.transport.cost(to_bytes(length)).isend_overhead), gap);
  const double pause = gap / 2;
  const double hidden = std::clamp((gap + pause - interpolate(paces, pause)) / pause, 0.0, 1.0);
  const double expected = std::min((gap - overhead) / pause, 1.0);
  const std::string size = size_text(length);
  if (overhead > (1 - 2 * tolerance) * gap) {
    verdict.conclude(true, fmt::format("There is no gap to hide: at {}, the overhead takes {} of "
                                       "the {} per message.",
                                       size, time_text(overhead), time_text(gap)));
  } else {
    const bool hides = hidden > expected - 2 * tolerance;
    verdict.conclude(hides, fmt::format("{}. At {}, {:.0f}% of {} of computation between sends "
                                        "vanishes in a gap of {}; LogGP expects {:.0f}%.",
                                        hides ? "Yes" : "No", size, 100 * hidden, time_text(pause),
                                        time_text(gap), 100 * expected));
  }
  verdict.numbers = {
      {"gap_seconds", gap}, {"overhead_seconds", overhead}, {"hidden_percent", 100 * hidden}};
  verdict.plot = {"Sends of " + size + " with computation between them",
                  {"computation after each send", seconds},
                  {"time per message", seconds},
                  {{"measured", dots, paces},
                   {"full overlap", line,
                    evaluated(paces, [&](double x) { return std::max(gap, overhead + x); })},
                   {"no overlap", dashes, evaluated(paces, [&](double x) { return gap + x; })}}};
  return verdict;
}

Verdict train_verdict(const Evidence& evidence) {
  Verdict verdict{"Do n sends in a row cost L once plus n gaps?"};
  const Curve trains = evidence.timings.by_count(Experiment::train);
  if (trains.size() < 4 || trains.front().y <= 0) {
    return verdict;
  }
  const Line fitted = fit_line(trains, any_intercept);
  const auto model = [&](double n) { return trains.front().y + (n - 1) * fitted.slope; };
  const auto miss = [&](const Point& train) { return std::abs(train.y / model(train.x) - 1); };
  const Point worst = *std::ranges::max_element(trains, {}, miss);
  const bool holds = miss(worst) < 2 * tolerance;
  verdict.conclude(
      holds, fmt::format("{}. One empty message and its reply take {}, and each further "
                         "one adds {}; a train of {} is furthest from that, by {:.0f}%.",
                         holds ? "Yes" : "No", time_text(trains.front().y), time_text(fitted.slope),
                         worst.x, 100 * miss(worst)));
  verdict.numbers = {{"first_seconds", trains.front().y},
                     {"gap_seconds", fitted.slope},
                     {"worst_miss_percent", 100 * miss(worst)}};
  verdict.plot = {"Trains of empty messages",
                  {"messages", number, true},
                  {"time until the reply", seconds, true},
                  {{"measured", dots, trains},
                   {"L once, n gaps", line, evaluated(trains, model)},
                   {"L every time", dashes,
                    evaluated(trains, [&](double n) { return (n + 1) * trains.front().y / 2; })}}};
  return verdict;
}

Verdict drift_verdict(const Evidence& evidence) {
  Verdict verdict{"Does the sender drift ahead of the receiver?"};
  if (!evidence.seen.flood) {
    return verdict;
  }
  const Flood& flood = *evidence.seen.flood;
  const Bytes size = to_bytes(flood.bytes);
  const double overhead = to_seconds(evidence.transport.cost(size).send_overhead);
  const double gap = to_seconds(train_pace(evidence.transport, size));
  const double drift = flood.pace - flood.early_pace;
  if (drift > 2 * tolerance * flood.pace && flood.lead > 2) {
    verdict.conclude(std::abs(drift - (gap - overhead)) < 2 * tolerance * flood.pace,
                     drift_answer(flood, gap - overhead));
  } else if (overhead > (1 - 2 * tolerance) * flood.pace) {
    verdict.conclude(true, fmt::format("No, and it should not: at {} the overhead ({}) is as great "
                                       "as the gap ({}), so the CPU sets the pace and hides g.",
                                       to_text(size), time_text(overhead), time_text(flood.pace)));
  } else {
    verdict.conclude(false, fmt::format("No. Back-pressure holds it within {:.0f} messages of {}, "
                                        "although o ({}) is less than g ({}).",
                                        std::ceil(flood.lead), to_text(size), time_text(overhead),
                                        time_text(flood.pace)));
  }
  const MessageCost empty = evidence.transport.cost(0_B);
  if (const Duration larger = std::max(empty.send_overhead, empty.receive_overhead);
      to_seconds(larger) > (1 + tolerance) * to_seconds(empty.gap)) {
    verdict.answer += fmt::format(
        " A lone empty message has o ({}) greater than g ({}): calls in a "
        "row are cheaper than one alone.",
        to_text(larger), to_text(empty.gap));
  }
  verdict.numbers = {{"drift_per_message_seconds", drift},
                     {"predicted_drift_seconds", gap - overhead},
                     {"lead_bytes", flood.lead * flood.bytes}};
  const Curve sent = evidence.timings.by_count(Experiment::flood_sent);
  verdict.plot = {
      "A flood of " + to_text(size) + " messages",
      {"message"},
      {"time", seconds},
      {{"send returned", dots, sent},
       {"receive returned", dots, evidence.timings.by_count(Experiment::flood_received)},
       {"a sender never held back", dashes,
        evaluated(sent, [&](double n) { return n * overhead; })}}};
  return verdict;
}

}  // namespace gapsim::fit
