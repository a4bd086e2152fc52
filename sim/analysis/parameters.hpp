#pragma once

#include <array>
#include <string_view>

#include "sim/platform/platform.hpp"

namespace gapsim {

enum class Parameter : std::uint8_t { latency, overhead, gap, gap_per_byte, computation };

constexpr std::array<std::string_view, 5> parameter_names{"L", "o", "g", "G", "computation"};

/// A small step for a finite difference, in the units of raised().
double small_step(const Platform& platform, Parameter parameter);

/// The platform with more of one of the network's parameters at every size: `amount` seconds, or
/// seconds a byte for G, or that share of all computation. As with --set, messages within a node
/// and the links of a topology follow if they take their values from the network.
Platform raised(Platform platform, Parameter parameter, double amount);

/// The platform with messages that take no time, but keep their protocols.
Platform with_ideal_network(Platform platform);

}  // namespace gapsim
