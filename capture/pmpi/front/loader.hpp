#pragma once

#include "capture/pmpi/front/arrival.hpp"

namespace gapsim::pmpi {

/// The definition that ours hides, even in a library that was loaded privately, as Python loads
/// them. Null if there is none.
void* find_next(const char* name);

/// The back end for the MPI library of this process. Null, after a warning, if there is none.
Dispatch load_back_end();

}  // namespace gapsim::pmpi
