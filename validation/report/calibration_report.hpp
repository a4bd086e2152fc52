#pragma once

#include <string>

#include "sim/fit/calibration.hpp"

namespace gapsim::report {

/// An HTML page: each transport's fit against its samples, the seven verdicts, and the platform.
std::string calibration_report(const fit::Calibration& calibration);

}  // namespace gapsim::report
