#pragma once

#include "capture/benchmark/layout.hpp"
#include "capture/benchmark/log.hpp"

namespace gapsim::benchmark {

/// The layout, the host, and the MPI library with the eager limits that it states.
void describe_setup(const Layout& layout, Log& log);

/// What needs no peer: a core's speed, the system's noise, and the cost of a reduction.
void measure_node(Log& log, double seconds);

}  // namespace gapsim::benchmark
