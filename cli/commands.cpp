#include "cli/commands.hpp"

namespace gapsim::cli {

std::vector<Command> all_commands() {
  // clang-format off
  return {
      capture_command(),
      calibrate_command(),
      simulate_command(),
      validate_command(),
      analyze_command(),
      explore_command(),
      place_command(),
      collectives_command(),
      scale_command(),
      power_command(),
      info_command(),
      dump_command(),
      generate_command(),
      convert_command(),
      completion_command(),
  };
  // clang-format on
}

}  // namespace gapsim::cli
