#pragma once

#include <string>

#include "sim/platform/collective_rules.hpp"
#include "sim/platform/field.hpp"

namespace gapsim {

/// Reads the `collectives:` section of a platform.
CollectiveRules read_collective_rules(const Field& section);

/// The whole section, from "collectives:" to its last newline; nothing for the default rules.
std::string write_collective_rules(const CollectiveRules& rules);

}  // namespace gapsim
