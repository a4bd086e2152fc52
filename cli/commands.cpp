#include "cli/commands.hpp"

namespace gapsim::cli {

std::vector<Command> all_commands() {
  return {
      capture_command(), info_command(), dump_command(), generate_command(), convert_command(),
      simulate_command(), info_command(), dump_command(), generate_command(), convert_command(),
  };
}

}  // namespace gapsim::cli
