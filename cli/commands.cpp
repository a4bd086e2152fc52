#include "cli/commands.hpp"

namespace gapsim::cli {

std::vector<Command> all_commands() {
  return {
      info_command(),
      dump_command(),
      generate_command(),
      convert_command(),
  };
}

}  // namespace gapsim::cli
