#pragma once

#include "cli/output.hpp"
#include "sim/analysis/energy.hpp"

namespace gapsim::cli {

/// A titled table of where the joules go.
std::string energy_text(const Energy& energy);
Json energy_json(const Energy& energy);

}  // namespace gapsim::cli
