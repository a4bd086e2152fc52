#pragma once

#include "validation/compare/comparison.hpp"

namespace gapsim::validation {

/// How badly a platform fits each family of operations in the real run: the excess of its calls,
/// summed for each rank and size, and then added up without regard to sign.
using Misfits = std::array<Seconds, operation_count>;

/// Of a long run it judges only a stretch, from the first call of `family` on. The misfits are
/// infinite if the run could not finish on the platform.
Misfits try_platform(const Comparison& comparison, const Platform& platform, Operation family);

/// The share of a family's misfit that a change of platform removes. Below zero if it adds to it.
double misfit_removed(const Misfits& before, const Misfits& after, Operation family);

}  // namespace gapsim::validation
