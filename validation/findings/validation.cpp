#include "validation/findings/validation.hpp"

#include <fmt/core.h>

#include "validation/findings/inquiry.hpp"

namespace gapsim::validation {
namespace {

std::vector<RealRun> real_runs(const Trace& trace, std::span<const Trace* const> others) {
  std::vector<RealRun> runs;
  for (const Trace* other : others) {
    runs.push_back({other, measure_run(*other)});
    check_correspondence(trace, *other);
  }
  if (runs.empty()) {
    runs.push_back({&trace, measure_run(trace)});
  }
  std::ranges::stable_sort(runs, {}, [](const RealRun& run) { return run.outline.time; });
  return runs;
}

const RealRun& median_run(const std::vector<RealRun>& runs) { return runs[(runs.size() - 1) / 2]; }

Scenario with_trace(Scenario scenario, const Trace* trace) {
  scenario.trace = trace;
  return scenario;
}

/// Two recordings of one program on one platform differ by their computations.
Finding difference_between_recordings(Seconds difference, const Trace& other) {
  return {
      .kind = "noise",
      .seconds = std::chrono::abs(difference),
      .summary = fmt::format("The runs compute at different speeds: on this platform, the trace "
                             "takes {} {} than that of {}.",
                             time_text(std::chrono::abs(difference)),
                             difference > 0s ? "more" : "less", other.directory().string()),
      .advice =
          "If they come from different processors, state the speed of the platform's "
          "nodes. Otherwise record on a quieter machine.",
      .view = View::parts};
}

}  // namespace

Validation::Validation(const Scenario& scenario, const ValidationOptions& options)
    : runs{real_runs(*scenario.trace, options.against)},
      compared{with_trace(scenario, median_run(runs).trace)},
      comparison{compared, median_run(runs).outline, options.network, options.progress},
      prediction{options.against.empty() ? comparison.prediction
                                         : scenario.replay({.network = options.network})},
      splits{split_error(comparison, prediction.time - comparison.prediction.time)},
      findings{find_all(comparison, options.threshold)} {
  const Seconds difference = prediction.time - comparison.prediction.time;
  if (std::chrono::abs(difference) > options.threshold * Seconds{measured()}) {
    findings.push_back(difference_between_recordings(difference, *compared.trace));
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::seconds);
  if (comparison.traffic.unlisted_messages > 0) {
    notes.push_back(
        fmt::format("Findings on links and clocks rest on the first {} pairs of ranks, "
                    "which leaves out {}.",
                    with_commas(Traffic::max_connections),
                    counted(comparison.traffic.unlisted_messages, "message")));
  }
}

double Validation::spread() const {
  return Seconds{runs.back().outline.time - runs.front().outline.time} / measured();
}

std::string Validation::verdict() const {
  const Seconds difference = prediction.time - measured();
  std::string sentence =
      std::abs(error()) < 0.0005
          ? "The prediction matches the real run."
          : fmt::format("The prediction is {} ({:.1f}%) too {}.",
                        time_text(std::chrono::abs(difference)), 100 * std::abs(error()),
                        difference > 0s ? "long" : "short");
  if (runs.size() > 1) {
    const bool within =
        prediction.time >= runs.front().outline.time && prediction.time <= runs.back().outline.time;
    sentence += fmt::format(" It lies {} the spread of {}, which is {:.1f}%.",
                            within ? "within" : "outside", counted(runs.size(), "real run"),
                            100 * spread());
  }
  return sentence;
}

}  // namespace gapsim::validation
