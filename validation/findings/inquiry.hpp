#pragma once

#include "validation/compare/trial.hpp"
#include "validation/findings/finding.hpp"

namespace gapsim::validation {

/// What the detectors share. Each takes the excess that it explains off the books, so that one
/// fault is not reported again under a vaguer name.
class Inquiry {
 public:
  Inquiry(const Comparison& compared, double least_share);

  /// The run time that an excess, summed over ranks, is worth. It keeps its sign.
  [[nodiscard]] Seconds cost(Seconds excess) const;
  /// For an excess that held up the run at one time: it is worth that `length`, as far as the run's
  /// error reaches. Returns its worth; other excesses then share only the rest of the error.
  Seconds settle(Seconds excess, Seconds length);
  [[nodiscard]] bool matters(Seconds run_time) const {
    return std::chrono::abs(run_time) >= least_;
  }

  /// The excess of one family of operations that no finding has explained yet.
  [[nodiscard]] Seconds& unexplained(Operation family) {
    return unexplained_[static_cast<std::size_t>(family)];
  }
  /// The same for all that sends messages.
  [[nodiscard]] Seconds unexplained_in_network() const;
  /// Takes up to `excess` from that, and returns how much it took.
  Seconds explain_in_network(Seconds excess);
  /// Takes from each family the share of its misfit that a trial removed, and returns the sum.
  Seconds explain_by_trial(const Misfits& before, const Misfits& after);

  void report(Finding finding) { findings.push_back(std::move(finding)); }

  const Comparison& comparison;
  double threshold;  ///< The share of the measured time that a finding must be worth.
  std::vector<Finding> findings;
  /// If so, the messages that the replay made of them say nothing about real links.
  bool collectives_differ = false;

 private:
  Seconds least_;
  Seconds shortfall_;  ///< Of the prediction.
  Seconds net_excess_;
  bool excesses_cancel_ = false;
  std::array<Seconds, operation_count> unexplained_{};
};

/// "12% longer than", "3.1 times as long as": a time that is 1 + `ratio` times the model's.
std::string slowdown_text(double ratio);

// The detectors. Each has a file, and a line in registry.cpp.
void find_clock_faults(Inquiry& inquiry);
void find_oversubscription(Inquiry& inquiry);
void find_unmodelled(Inquiry& inquiry);
void find_stalls(Inquiry& inquiry);
void find_slow_ranks(Inquiry& inquiry);
void find_protocol_mismatch(Inquiry& inquiry);
void find_change_over_time(Inquiry& inquiry);
void find_backlog(Inquiry& inquiry);
void find_other_algorithms(Inquiry& inquiry);
void find_shared_links(Inquiry& inquiry);
void find_foreign_traffic(Inquiry& inquiry);
void find_miscalibration(Inquiry& inquiry);

/// Runs every detector.
std::vector<Finding> find_all(const Comparison& comparison, double threshold);

}  // namespace gapsim::validation
