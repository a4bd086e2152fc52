#pragma once

#include <string>

#include "sim/platform/field.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim {

/// Reads `power:`, and the `power` of each group under `nodes:`, into a platform that has its
/// nodes.
void read_power(const Field& root, Platform& platform);

/// "{base: 100W, compute: 10W, poll: 8W, copy: 8W}".
std::string write_power(const NodePower& power, int digits);

}  // namespace gapsim
