#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/base/progress.hpp"
#include "sim/base/units.hpp"

namespace gapsim {

/// Runs the calibration benchmark under `launcher`, leaving time within `budget` for the launch and
/// the fit. `samples` is replaced only by a whole run. Otherwise this throws InputError, which says
/// where what was measured has been kept.
void measure_machine(std::vector<std::string> launcher, Duration budget,
                     const std::filesystem::path& samples, const Progress& progress = {});

}  // namespace gapsim
