#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/progress.hpp"
#include "sim/base/units.hpp"

namespace gapsim {

struct WorkloadSettings {
  Rank ranks = 4;
  int iterations = 10;
  Bytes size = 4_KiB;          ///< Of a message, or of one member's block in a collective.
  Nanoseconds compute = 10us;  ///< The mean of each piece of computation.
  double noise = 0;            ///< Its standard deviation over its mean.
  std::uint64_t seed = 1;
  int blocks = 4;      ///< sweep: pipeline stages in an octant.
  int dimensions = 2;  ///< halo.
  int peers = 4;       ///< random: partners in an iteration.
};

std::vector<std::string_view> workload_names();

/// Writes a new trace and returns how many records it has. Throws InputError.
std::uint64_t generate(std::string_view workload, const WorkloadSettings& settings,
                       const std::filesystem::path& directory, const Progress& progress = {});

}  // namespace gapsim
