#include "sim/fit/behaviour.hpp"

#include <algorithm>

#include "sim/fit/statistics.hpp"

namespace gapsim::fit {
namespace {

/// Noise can make a probe late but never early, so the largest size that ever got through counts.
std::optional<Switch> probed_switch(const std::vector<Sample>& probes) {
  std::int64_t passed = 0;
  for (const Sample& probe : probes) {
    passed = probe.ended_during_pause() ? std::max(passed, probe.bytes) : passed;
  }
  std::optional<Switch> found;
  for (const Sample& probe : probes) {
    if (probe.bytes > passed && (!found || probe.bytes < found->refused)) {
      found = Switch{passed, probe.bytes};
    }
  }
  return found;
}

/// Other tools run no probe. But a blocking send that waits for a handshake takes much longer than
/// starting one does, or than the sends just below it would suggest.
std::optional<Switch> inferred_switch(const Timings& timings) {
  constexpr std::size_t confirmations = 3;
  const Curve sends = timings.by_size(Experiment::send);
  const Curve isends = timings.by_size(Experiment::isend);
  for (std::size_t first = 1; first + confirmations <= sends.size(); ++first) {
    const Point& before = sends[first - 1];
    const auto waits = [&](const Point& send) {
      const bool jumps = sends[first].y * std::max(before.x, 1.0) > 2 * before.y * sends[first].x;
      return isends.empty() ? jumps && send.y > 2 * before.y
                            : send.y > 2 * interpolate(isends, send.x);
    };
    if (std::ranges::all_of(std::span{sends}.subspan(first, confirmations), waits)) {
      return Switch{std::llround(before.x), std::llround(sends[first].x), false};
    }
  }
  return {};
}

std::optional<bool> ever_got_through(const std::vector<Sample>& probes) {
  return probes.empty() ? std::nullopt
                        : std::optional{std::ranges::any_of(probes, &Sample::ended_during_pause)};
}

double pace_between(const Point& from, const Point& to) {
  return (to.y - from.y) / (to.x - from.x);
}

std::optional<Flood> observe_flood(const Timings& timings) {
  const Curve sent = timings.by_count(Experiment::flood_sent);
  const Curve received = timings.by_count(Experiment::flood_received);
  if (sent.size() < 6 || received.size() != sent.size()) {
    return {};
  }
  const std::size_t middle = sent.size() / 2;
  Flood flood{.bytes = timings.by_size(Experiment::flood_sent).front().x,
              .pace = pace_between(received[middle], received.back())};
  if (flood.pace <= 0) {
    return {};
  }
  std::vector<double> paces;
  std::vector<double> leads;
  for (std::size_t i = 1; i < sent.size(); ++i) {
    paces.push_back(pace_between(sent[i - 1], sent[i]));
    leads.push_back(std::max(received[i].y - sent[i].y, 0.0) / flood.pace);
  }
  paces.resize(std::min<std::size_t>(paces.size(), 12));
  flood.early_pace = median(paces);
  flood.held_back = pace_between(sent[middle], sent.back()) > 0.8 * flood.pace;
  flood.lead = flood.held_back
                   ? median({leads.begin() + static_cast<std::ptrdiff_t>(middle), leads.end()})
                   : leads.back();
  return flood;
}

}  // namespace

Behaviour observe(const Timings& timings) {
  const std::vector<Sample>& unmatched = timings.of(Experiment::unmatched_send);
  Behaviour seen{
      .eager = unmatched.empty() ? inferred_switch(timings) : probed_switch(unmatched),
      .inlined = probed_switch(timings.of(Experiment::unattended_send)),
      .moves_while_sender_sleeps = ever_got_through(timings.of(Experiment::sender_asleep)),
      .moves_while_receiver_sleeps = ever_got_through(timings.of(Experiment::receiver_asleep)),
      .flood = observe_flood(timings)};

  const Curve fan_out = timings.by_count(Experiment::fan_out);
  if (fan_out.empty() || fan_out.front().x != 1 || fan_out.front().y <= 0) {
    return seen;
  }
  seen.lone = {timings.by_size(Experiment::fan_out).front().x, fan_out.front().y};
  const auto sharing = [&](Experiment experiment, int least_count) -> std::optional<Sharing> {
    const Curve times = timings.by_count(experiment);
    if (times.empty() || times.back().x < least_count) {
      return {};
    }
    return Sharing{std::max(static_cast<int>(times.back().x), 2), times.back().y / seen.lone.y};
  };
  seen.fan_out = sharing(Experiment::fan_out, 2);
  seen.fan_out_first = sharing(Experiment::fan_out_first, 2);
  seen.fan_in = sharing(Experiment::fan_in, 2);
  seen.exchange = sharing(Experiment::exchange, 1);
  seen.pairs = sharing(Experiment::pairs, 2);
  seen.shared_interface = sharing(Experiment::shared_interface, 2);
  return seen;
}

}  // namespace gapsim::fit
