#pragma once

#include <string>

#include "sim/platform/field.hpp"
#include "sim/platform/transport.hpp"

namespace gapsim {

/// Reads `network:`.
Transport read_network(const Field& section);
/// Reads `within_node:`, which takes from the network whatever it does not state.
Transport read_within_node(const Field& section, const Transport& network);

/// The indented lines of a section. It spells out each protocol setting that differs from `base`.
std::string write_transport(const Transport& transport, const Transport& base, int digits);

}  // namespace gapsim
