#pragma once

#include <memory>
#include <string>

#include "cli/command.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim::cli {

/// The positional TRACE.
Option trace_argument(std::string& path);

/// Opens a trace in any format that can be read, and prints what its import has to say.
std::unique_ptr<const Trace> load_trace(const std::string& path);

}  // namespace gapsim::cli
