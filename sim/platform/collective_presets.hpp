#pragma once

#include <string_view>

#include "sim/platform/collective_rules.hpp"

namespace gapsim {

/// Appends a rule that uses a known algorithm under `conditions`.
void add_rule(RuleTable& table, std::string_view operation, std::string_view algorithm,
              CollectiveRule conditions = {});

RuleTable open_mpi_rules();
RuleTable mpich_rules();

}  // namespace gapsim
