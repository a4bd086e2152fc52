#include "cli/commands.hpp"

namespace gapsim::cli {

std::vector<Command> all_commands() {
  // clang-format off
  return {
      capture_command(),
      calibrate_command(),
      simulate_command(),
      validate_command(),
      info_command(),
      dump_command(),
      generate_command(),
      convert_command(),
  };
  // clang-format on
}

}  // namespace gapsim::cli
