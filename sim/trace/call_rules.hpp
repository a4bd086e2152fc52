#pragma once

#include "sim/trace/trace.hpp"

namespace gapsim {

/// What is wrong with a stored call, as in "has a size beyond the limit"; null if nothing is.
/// Code behind the reader indexes by a call's ranks, requests and values without checking again.
const char* fault_in(const Call& call, Rank rank, const Trace& trace);

}  // namespace gapsim
