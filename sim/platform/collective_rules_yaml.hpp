#pragma once

#include <string>

#include "sim/platform/collective_rules.hpp"
#include "sim/platform/field.hpp"

namespace gapsim {

/// Rewrites `collectives: NAME` as `collectives: {preset: NAME}`, so that --set can add keys to it.
void expand_preset_name(Field& root);

/// Reads the `collectives:` section of a platform.
CollectiveRules read_collective_rules(const Field& section);

/// The whole section, from "collectives:" to its last newline; nothing for the default rules.
std::string write_collective_rules(const CollectiveRules& rules);

}  // namespace gapsim
