// The experiments that can refute LogGP: which trials each runs, at what sizes.

#include <algorithm>
#include <functional>
#include <utility>

#include "capture/benchmark/clock.hpp"
#include "capture/benchmark/survey.hpp"

namespace gapsim::benchmark {
namespace {

using Probe = std::function<Trial(int bytes)>;

/// Noise can delay a trial but never hasten it, so one early end is proof and a late one is not.
bool gets_through(Survey& survey, Trial trial, int attempts) {
  while (attempts > 0) {
    const Reading reading = survey.measure(trial);
    if (reading.seconds < reading.pause) {
      return true;
    }
    if (reading.spoilt && survey.fits(trial)) {
      trial.pause *= 2;
    } else {
      --attempts;
    }
  }
  return false;
}

/// Ample for the message to arrive. A slow link is a steady one, and needs less of a margin.
Trial with_sleep(const Survey& survey, Experiment experiment, int bytes) {
  const double flight = survey.one_way(bytes);
  const double margin = 0.003 + 8 * survey.one_way(0) + std::min(2 * flight, 0.02 + flight / 4);
  return {experiment, bytes, 1, flight + margin};
}

/// The largest size below `ceiling` that gets through, or as near to it as time allows. One attempt
/// a step is quick, and a false refusal shows when the result is checked.
int bisect(Survey& survey, const Probe& probe, int passed, int ceiling, double stop) {
  for (int refused = ceiling; refused - passed > 1 && now() < stop;) {
    const int middle = passed + (refused - passed) / 2;
    (gets_through(survey, probe(middle), 1) ? passed : refused) = middle;
    if (refused - passed == 1 && refused < ceiling && gets_through(survey, probe(refused), 2)) {
      passed = std::exchange(refused, ceiling);
    }
  }
  return passed;
}

int find_eager_limit(Survey& survey) {
  const Probe probe = [](int bytes) { return Trial{Experiment::unmatched_send, bytes}; };
  const double stop = now() + 0.4 * survey.budget();
  const int reach = std::min(survey.affordable(survey.budget() / 10), largest_message / 4);
  int passed = 0;
  for (int bytes = 256; bytes <= reach && now() < stop; bytes *= 2) {
    if (!gets_through(survey, probe(bytes), 2)) {
      return bisect(survey, probe, passed, bytes, stop);
    }
    passed = bytes;
  }
  return largest_message;
}

int find_inline_limit(Survey& survey) {
  const Probe probe = [&](int bytes) {
    return with_sleep(survey, Experiment::unattended_send, bytes);
  };
  // Beyond this a socket's buffers fill, which is back-pressure and not a protocol.
  const int top = std::min({survey.eager_limit, survey.affordable(survey.budget() / 100), 65536});
  if (gets_through(survey, probe(top), 3)) {
    return largest_message;
  }
  return bisect(survey, probe, 0, top, now() + 0.3 * survey.budget());
}

int small_send_limit(const Survey& survey) {
  return std::min({survey.eager_limit, survey.inline_limit, 16384});
}

void measure_lengths(Survey& survey) {
  std::vector<Trial> trials;
  for (int count = 1; count <= 512; count *= 2) {
    trials.push_back({Experiment::train, 0, count});
  }
  survey.repeat(trials, 25, 0.03);
}

void measure_overlap(Survey& survey) {
  constexpr int count = 16;
  const int bytes = std::min(small_send_limit(survey), survey.affordable(survey.budget() / 8000));
  const Trial plain{Experiment::paced_train, bytes, count};
  const double fastest = std::min(survey.rehearse(plain).seconds, survey.rehearse(plain).seconds);
  const double gap = std::max(fastest / count, 200e-9);
  std::vector<Trial> trials;
  for (const double gaps : {0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0}) {
    trials.push_back({Experiment::paced_train, bytes, count, gaps * gap});
  }
  survey.repeat(trials, 25, 0.04);
}

void measure_drift(Survey& survey) {
  const int bytes = std::min(small_send_limit(survey), survey.affordable(survey.budget() / 1000));
  const double messages = 0.025 * survey.budget() / survey.one_way(bytes);
  const int count = static_cast<int>(std::clamp(messages, 8.0, 2048.0));
  survey.repeat({{Experiment::flood_sent, bytes, count, survey.one_way(0)}}, 5, 0.06);
}

}  // namespace

void find_protocol_switches(Survey& survey) {
  survey.eager_limit = find_eager_limit(survey);
  survey.inline_limit = find_inline_limit(survey);
  survey.flush_if_due();
}

void probe_progress(Survey& survey) {
  if (survey.eager_limit == largest_message) {
    return;
  }
  const int bytes = survey.eager_limit + survey.eager_limit / 4 + 64;
  for (const Experiment probe : {Experiment::sender_asleep, Experiment::receiver_asleep}) {
    Trial trial = with_sleep(survey, probe, bytes);
    // Each attempt allows more time, for a helper thread that must first get a core.
    const double stop = now() + std::min(0.015 * survey.budget(), 0.3);
    for (int attempt = 0; attempt < 5 && survey.fits(trial); ++attempt, trial.pause *= 2) {
      if (gets_through(survey, trial, 1) || (now() > stop && (attempt > 0 || trial.pause > 0.1))) {
        break;
      }
    }
  }
  survey.flush_if_due();
}

void measure_trains(Survey& survey) {
  for (const auto measure : {measure_lengths, measure_drift, measure_overlap}) {
    if (survey.has_time_to_spare()) {
      measure(survey);
    }
  }
}

void measure_contention(Survey& survey) {
  const int members = survey.members(survey.group());
  const int bytes = std::min(survey.affordable(survey.budget() / 250), 4 << 20);
  std::vector<Trial> trials{{Experiment::fan_out, bytes, 1}, {Experiment::exchange, bytes}};
  if (members > 2) {
    const int peers = std::min(members - 1, 3);
    trials.push_back({Experiment::fan_out, bytes, peers});
    trials.push_back({Experiment::fan_in, bytes, peers});
  }
  if (members > 3) {
    trials.push_back({Experiment::pairs, bytes, members / 2});
  }
  const int neighbours = survey.members(Group::two_nodes) / 2;
  if (survey.scope() == fit::Scope::between_nodes && neighbours > 1) {
    trials.push_back({Experiment::shared_interface, bytes, neighbours});
  }
  // Empty messages open the connections.
  for (Trial trial : trials) {
    trial.bytes = 0;
    if (survey.has_time_to_spare()) {
      survey.rehearse(trial);
    }
  }
  survey.repeat(trials, 15, members > 2 ? 0.15 : 0.06);
}

}  // namespace gapsim::benchmark
