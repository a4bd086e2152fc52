#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sim/fit/transport_fit.hpp"

namespace gapsim::fit {

/// What one experiment says of textbook LogGP on this transport.
struct Verdict {
  enum class Outcome : std::uint8_t { holds, refuted, not_measured };

  std::string question;
  Outcome outcome = Outcome::not_measured;
  std::string answer = "Not measured: the samples lack this experiment.";
  std::vector<std::pair<std::string, double>> numbers;  ///< Each key ends in its unit.
  Plot plot;

  void conclude(bool holds, std::string text) {
    outcome = holds ? Outcome::holds : Outcome::refuted;
    answer = std::move(text);
  }
};

/// "holds", "refuted", "not measured".
std::string_view name_of(Verdict::Outcome outcome);

struct Evidence {
  const SampleSet& set;
  const Timings& timings;
  const Behaviour& seen;
  const Transport& transport;
};

/// The seven, in order.
std::vector<Verdict> reach_verdicts(const Evidence& evidence);

Verdict progress_verdict(const Evidence& evidence);
Verdict eager_verdict(const Evidence& evidence);
Verdict overlap_verdict(const Evidence& evidence);
Verdict train_verdict(const Evidence& evidence);
Verdict stability_verdict(const Evidence& evidence);
Verdict drift_verdict(const Evidence& evidence);
Verdict contention_verdict(const Evidence& evidence);

/// As to_text, for the plain numbers of a fit.
std::string time_text(double seconds);
std::string size_text(double bytes);

}  // namespace gapsim::fit
