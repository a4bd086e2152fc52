#pragma once

#include <string>
#include <vector>

#include "sim/analysis/study.hpp"
#include "sim/base/plot.hpp"

namespace gapsim::report {

/// What tells points apart: the platform, unless it is the only one, and each varied key.
std::vector<std::string> study_headings(const Study& study);
std::vector<std::string> study_labels(const Study& study, std::size_t point);

bool has_energy(const StudyResults& results);

/// Time, and energy if there is any, against the key with the most values.
std::vector<Plot> study_plots(const Study& study, const StudyResults& results);

/// No cell is a formula to a spreadsheet.
std::string study_csv(const Study& study, const StudyResults& results);

}  // namespace gapsim::report
