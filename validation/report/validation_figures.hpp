#pragma once

#include "validation/findings/validation.hpp"
#include "validation/report/page.hpp"

namespace gapsim::report {

Html error_over_time_figure(const validation::Comparison& comparison);
Html message_times_figure(const validation::Comparison& comparison);
Html matrix_figure(const validation::Comparison& comparison);
/// The busiest links, and those that findings name.
Html link_load_figure(const validation::Validation& result);

}  // namespace gapsim::report
