#pragma once

#include <span>
#include <string>

#include "sim/analysis/collective_survey.hpp"

namespace gapsim {

/// A file for Open MPI 4.1's coll_tuned_dynamic_rules_filename. It leaves the choice to Open MPI
/// outside the surveyed ranks, and wherever no algorithm of its own beats that choice by 5%.
/// Unless `all_commute`, reductions get only algorithms that are right for any operation.
std::string open_mpi_rules_text(std::span<const CollectiveSurvey> surveys,
                                bool all_commute = false);

}  // namespace gapsim
