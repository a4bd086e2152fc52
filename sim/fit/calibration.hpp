#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/fit/verdict.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim::fit {

/// One transport, as measured and as fitted.
struct FittedTransport {
  Timings timings;
  Behaviour seen;
  Transport transport;
  FitQuality quality;
  std::vector<Verdict> verdicts;
};

/// The size of the platform, where it is not to be that of the measurement.
struct Extent {
  std::optional<int> nodes;
  std::optional<int> cores;
};

struct Calibration {
  Platform platform;
  std::vector<FittedTransport> transports;  ///< Between nodes first.
  /// The MPI library, the host and so on: a label and its value.
  std::vector<std::pair<std::string, std::string>> facts;
  /// What was not measured, or should not be trusted.
  std::vector<std::string> warnings;
};

/// Throws InputError if the samples cannot support a fit.
Calibration calibrate(const SampleSet& set, const Extent& extent = {});

/// The platform file, with comments on where it came from and how well it fits.
std::string platform_text(const Calibration& calibration);

/// "between nodes", "within a node".
std::string_view title_of(Scope scope);
/// What a reader wants first, each with its label.
std::vector<std::pair<std::string, std::string>> headline_figures(const FittedTransport& fitted);
/// "round trips 0.4% (at sizes left out), send overhead 2.0%, ...".
std::string describe(const FitQuality& quality);

}  // namespace gapsim::fit
