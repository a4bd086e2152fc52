#pragma once

#include "capture/pmpi/back/invocation.hpp"

/// The handlers that calls.txt names. Each makes the real call once, and records it.
namespace gapsim::pmpi::handlers {

#define GAPSIM_DESCRIBE(name, arity, form, large, handler, ...) Handler handler;
#include "calls.inc"

}  // namespace gapsim::pmpi::handlers
