#include "capture/benchmark/survey.hpp"

#include <algorithm>

#include "capture/benchmark/clock.hpp"
#include "sim/fit/statistics.hpp"

namespace gapsim::benchmark {

Survey::Survey(Team& team, Log& log, fit::Scope scope, double end)
    : team_{team}, log_{log}, scope_{scope}, end_{end}, budget_{end - now()} {
  take_rough_model();
}

Group Survey::group() const {
  return scope_ == fit::Scope::within_node ? Group::one_node : Group::one_per_node;
}

int Survey::members(Group group) const {
  return static_cast<int>(team_.layout().members(group).size());
}

int Survey::affordable(double seconds) const {
  return static_cast<int>(std::clamp<double>(seconds / per_byte_, 1, largest_message));
}

bool Survey::fits(const Trial& trial) const {
  const double messages = trial.count + 1.0;
  return now() + one_way(messages * trial.bytes) + trial.count * trial.pause < end_;
}

bool Survey::has_time_to_spare() const { return now() < end_ - 0.4 * budget_; }

Reading Survey::measure(const Trial& trial) {
  const double at = now();
  const std::vector<Reading> readings = run(trial);
  for (const Reading& reading : readings) {
    if (!reading.spoilt) {
      log_.add({scope_, reading.experiment, trial.bytes, reading.count, reading.pause, at,
                reading.seconds});
    }
  }
  return readings.front();
}

Reading Survey::rehearse(const Trial& trial) { return run(trial).front(); }

void Survey::repeat(std::vector<Trial> trials, int rounds, double share) {
  const double stop = now() + share * budget_;
  for (int round = 0; round < rounds && now() < stop && has_time_to_spare(); ++round) {
    std::ranges::shuffle(trials, random);
    for (const Trial& trial : trials) {
      if (has_time_to_spare() && fits(trial) && now() < stop + share * budget_) {
        measure(trial);
      }
    }
    flush_if_due();
  }
}

/// The first messages also open connections and the library's fast paths.
void Survey::take_rough_model() {
  const Trial empty{Experiment::round_trip};
  rehearse(empty);
  std::vector<double> times;
  for (const double stop = now() + budget_ / 50;
       times.size() < 3 || (times.size() < 200 && now() < stop);) {
    times.push_back(rehearse(empty).seconds);
  }
  latency_ = fit::quantile(times, 0.25) / 2;

  // Noise only ever adds time, so a slow result is believed only when it is repeated.
  const double enough = std::max(budget_ / 400, 8 * latency_);
  for (int bytes = 1024; bytes <= largest_message / 4; bytes *= 2) {
    const Trial trial{Experiment::round_trip, bytes};
    double seconds = rehearse(trial).seconds;
    for (int again = 0; again < 2 && (again == 0 || seconds > enough); ++again) {
      seconds = std::min(seconds, rehearse(trial).seconds);
    }
    per_byte_ = seconds / 2 / bytes;
    if (seconds > enough && (bytes >= 16384 || seconds > budget_ / 50)) {
      break;
    }
  }
}

std::vector<Reading> Survey::run(Trial trial) {
  // A shaped link lets a few kilobytes pass at once, and needs as long as they take to recover.
  constexpr double headers = 400;
  constexpr double deepest_bucket = 16384;
  trial.settle = per_byte_ * std::min(1.1 * trial.bytes + headers, deepest_bucket);
  trial.group = trial.experiment == Experiment::shared_interface ? Group::two_nodes : group();
  return team_.run(trial);
}

}  // namespace gapsim::benchmark
