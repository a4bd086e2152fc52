#include "sim/analysis/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "sim/analysis/path_finder.hpp"

namespace gapsim {
namespace {

constexpr int replay_budget = 17;
constexpr int most_tolerance_replays = 7;
constexpr double large_steps = 20;

struct PathAndWaits final : Observer {
  explicit PathAndWaits(const Scenario& scenario) : path{scenario}, waits{*scenario.trace} {}

  void on_call(const CallEvent& call) override {
    path.on_call(call);
    waits.on_call(call);
  }
  void on_post(MessageId id, const Message& message) override { path.on_post(id, message); }
  void on_leg(const LegEvent& leg) override { path.on_leg(leg); }
  void on_completion(const CompletionEvent& completion) override {
    path.on_completion(completion);
    waits.on_completion(completion);
  }

  PathFinder path;
  WaitSorter waits;
};

/// Replays a scenario on changed platforms, and counts. Safe to share between threads.
class Variants {
 public:
  Variants(const Scenario& scenario, const Workforce& workforce)
      : scenario_{scenario}, workforce_{workforce} {}

  Duration time_on(const Platform& platform, NetworkModel network) {
    const Duration time =
        replay(*scenario_.trace, platform, scenario_.placement.node_of_rank, {.network = network})
            .time;
    count();
    return time;
  }

  double seconds_with(Parameter parameter, double amount) {
    return to_seconds(time_on(raised(scenario_.platform, parameter, amount), workforce_.network));
  }

  /// The step, and the run's seconds with it.
  Point step_up(std::size_t index, double small_steps) {
    const auto parameter = static_cast<Parameter>(index);
    const double step = small_steps * small_step(scenario_.platform, parameter);
    return {step, seconds_with(parameter, step)};
  }

  void count() {
    const std::scoped_lock lock{mutex_};
    ++replays_;
    if (workforce_.progress) {
      workforce_.progress(static_cast<double>(replays_) / replay_budget);
    }
  }
  [[nodiscard]] int replays() const { return replays_; }

 private:
  const Scenario& scenario_;
  const Workforce& workforce_;
  std::mutex mutex_;
  int replays_ = 0;
};

using RaisedRuns = std::array<Point, parameter_names.size()>;

/// While messages keep their order, no cost makes a run faster, and computation counts for what the
/// path has of it.
bool shows_jumps(const RaisedRuns& runs, double base, const CriticalPath& path) {
  const Point computing = runs[static_cast<std::size_t>(Parameter::computation)];
  const double off_path =
      (computing.y - base) / computing.x - to_seconds(path.parts[PathPart::computation]);
  return std::ranges::min(runs, {}, &Point::y).y < base * (1 - 1e-5) ||
         std::abs(off_path) > base / 4;
}

Efficiency efficiency_of(const Prediction& prediction, Duration ideal) {
  const auto ratio = [](Duration part, Duration whole) {
    return whole > Duration::zero() ? to_seconds(part) / to_seconds(whole) : 1;
  };
  const Duration mean = prediction.mean().computing;
  const Duration longest = std::ranges::max(prediction.ranks, {}, &RankTime::computing).computing;
  return {ratio(mean, prediction.time), ratio(mean, longest), ratio(longest, prediction.time),
          ratio(longest, ideal), ratio(ideal, prediction.time)};
}

}  // namespace

Analysis observe_replay(const Scenario& scenario, NetworkModel network) {
  PathAndWaits observer{scenario};
  Analysis analysis{
      scenario.replay({.network = network, .observer = &observer, .pacer = &observer.path})};
  analysis.path = observer.path.critical_path(analysis.prediction);
  analysis.waits = observer.waits.wait_states();
  return analysis;
}

Analysis analyze(const Scenario& scenario, const Workforce& workforce) {
  Variants variants{scenario, workforce};
  const Workforce silent{workforce.network, workforce.threads};
  Analysis analysis;
  Duration ideal{};
  RaisedRuns runs;
  silent.for_each(2 + runs.size(), [&](std::size_t job) {
    if (job == 0) {
      analysis = observe_replay(scenario, workforce.network);
      variants.count();
    } else if (job == 1) {
      ideal = variants.time_on(with_ideal_network(scenario.platform), NetworkModel::loggp);
    } else {
      runs[job - 2] = variants.step_up(job - 2, 1);
    }
  });
  analysis.ideal_time = ideal;
  analysis.efficiency = efficiency_of(analysis.prediction, ideal);

  const double base = to_seconds(analysis.prediction.time);
  analysis.jumps = shows_jumps(runs, base, analysis.path);
  if (analysis.jumps) {
    silent.for_each(runs.size(),
                    [&](std::size_t job) { runs[job] = variants.step_up(job, large_steps); });
  }
  std::ranges::transform(runs, analysis.sensitivities.begin(), [&](Point run) {
    return Sensitivity{run.x, (run.y - base) / run.x};
  });
  analysis.latency = find_tolerances(
      {{0, base}, runs.front()},
      [&](double added) { return variants.seconds_with(Parameter::latency, added); },
      std::min(most_tolerance_replays, replay_budget - 1 - variants.replays()));
  analysis.work = balance_work(scenario, analysis.prediction, workforce.network);
  analysis.replays = variants.replays() + (analysis.work.shares.empty() ? 0 : 1);
  return analysis;
}

}  // namespace gapsim
