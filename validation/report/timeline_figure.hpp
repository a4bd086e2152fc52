#pragma once

#include "validation/compare/timeline.hpp"
#include "validation/report/page.hpp"

namespace gapsim::report {

/// Drawn by timeline.js.
Html timeline_figure(const validation::Timeline& timeline,
                     const validation::Comparison& comparison);

}  // namespace gapsim::report
