#pragma once

#include <string>

#include "sim/platform/field.hpp"
#include "sim/platform/noise.hpp"

namespace gapsim {

Noise read_noise(const Field& section);

/// The whole section; nothing if there is no noise.
std::string write_noise(const Noise& noise, int digits);

}  // namespace gapsim
