#pragma once

#include "cli/command.hpp"

namespace gapsim::cli {

/// Every command, in the order of the help text.
std::vector<Command> all_commands();

}  // namespace gapsim::cli
