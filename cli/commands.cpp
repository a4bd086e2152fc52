#include "cli/commands.hpp"

namespace gapsim::cli {

std::vector<Command> all_commands() { return {}; }

}  // namespace gapsim::cli
