#include "sim/fit/verdict.hpp"

#include "sim/base/text.hpp"

namespace gapsim::fit {

std::string_view name_of(Verdict::Outcome outcome) {
  constexpr std::array<std::string_view, 3> names{"holds", "refuted", "not measured"};
  return names[static_cast<std::size_t>(outcome)];
}

std::vector<Verdict> reach_verdicts(const Evidence& evidence) {
  return {progress_verdict(evidence),  eager_verdict(evidence),     overlap_verdict(evidence),
          train_verdict(evidence),     stability_verdict(evidence), drift_verdict(evidence),
          contention_verdict(evidence)};
}

std::string time_text(double seconds) { return to_text(from_seconds(seconds)); }

std::string size_text(double bytes) { return to_text(to_bytes(bytes)); }

}  // namespace gapsim::fit
