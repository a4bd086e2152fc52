#pragma once

#include <vector>

#include "sim/trace/format/notes.hpp"

namespace gapsim::pmpi {

/// The command, the MPI library, the date, and the collective algorithms that the run forces.
std::vector<Property> run_facts();

}  // namespace gapsim::pmpi
