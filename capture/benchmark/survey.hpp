#pragma once

#include <random>
#include <vector>

#include "capture/benchmark/log.hpp"
#include "capture/benchmark/team.hpp"

namespace gapsim::benchmark {

constexpr int largest_message = 64 << 20;

/// The measurement of one transport within its share of the time. It keeps a rough model of the
/// link, with which each step sizes its trials: the same plan must fit 1 Mbit/s and 100 GB/s.
class Survey {
 public:
  /// Takes the rough model. All is to be over when now() reaches `end`.
  Survey(Team& team, Log& log, fit::Scope scope, double end);

  int eager_limit = largest_message;
  int inline_limit = largest_message;
  std::mt19937 random{std::random_device{}()};

  [[nodiscard]] double budget() const { return budget_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] Group group() const;
  [[nodiscard]] int members(Group group) const;
  [[nodiscard]] fit::Scope scope() const { return scope_; }

  /// Roughly, the time of a message, and the largest message that takes at most `seconds`.
  [[nodiscard]] double one_way(double bytes) const { return latency_ + bytes * per_byte_; }
  [[nodiscard]] int affordable(double seconds) const;
  /// Whether the trial would end in time.
  [[nodiscard]] bool fits(const Trial& trial) const;

  /// False once the rest of the time is owed to the curves, without which there is no platform.
  [[nodiscard]] bool has_time_to_spare() const;

  /// Runs the trial and logs its readings. Returns the first.
  Reading measure(const Trial& trial);
  /// The same without the log.
  Reading rehearse(const Trial& trial);
  /// Measures all, in a new order each round, until `share` of the budget is spent.
  void repeat(std::vector<Trial> trials, int rounds, double share);
  void flush_if_due() { log_.flush_if_due(); }

 private:
  void take_rough_model();
  std::vector<Reading> run(Trial trial);

  Team& team_;
  Log& log_;
  fit::Scope scope_;
  double end_;
  double budget_;
  double latency_ = 0;
  double per_byte_ = 0;
};

/// Sets the survey's two limits, to the byte.
void find_protocol_switches(Survey& survey);
void probe_progress(Survey& survey);
void measure_trains(Survey& survey);
void measure_contention(Survey& survey);
/// Round trips and overheads over all sizes, in the time that is left.
void measure_curves(Survey& survey);

}  // namespace gapsim::benchmark
