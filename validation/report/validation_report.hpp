#pragma once

#include <string>

#include "validation/findings/validation.hpp"

namespace gapsim::report {

/// One HTML page of bounded size. It replays the compared run once more, for its timelines.
std::string validation_report(const validation::Validation& result, const Progress& progress = {});

}  // namespace gapsim::report
