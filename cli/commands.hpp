#pragma once

#include "cli/command.hpp"

namespace gapsim::cli {

Command capture_command();
Command calibrate_command();
Command simulate_command();
Command validate_command();
Command analyze_command();
Command explore_command();
Command place_command();
Command collectives_command();
Command scale_command();
Command power_command();
Command info_command();
Command dump_command();
Command generate_command();
Command convert_command();
Command completion_command();

/// Every command, in the order of the help text.
std::vector<Command> all_commands();

}  // namespace gapsim::cli
