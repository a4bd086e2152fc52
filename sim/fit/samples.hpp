#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/fit/sample_format.hpp"

namespace gapsim::fit {

/// The raw results of a calibration.
struct SampleSet {
  std::string source;  ///< Where they came from, for messages.
  std::map<std::string, std::string, std::less<>> facts;
  std::vector<Sample> samples;

  /// Empty if unknown.
  [[nodiscard]] std::string fact(std::string_view key) const;
  /// Throws InputError if the fact is there but is not a number.
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  /// Adds the samples of `other`, and the facts that this set lacks.
  void merge(const SampleSet& other);
};

/// Reads gapsim's samples, the benchmark's output as a launcher printed it, netgauge's LogGP
/// output, or a directory of CSV files from SimGrid's calibration. The last two do not say where
/// their ranks ran, and are taken to be of `scope`.
SampleSet read_samples(const std::filesystem::path& path, Scope scope = Scope::between_nodes);

}  // namespace gapsim::fit
