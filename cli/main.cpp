#include <CLI/CLI.hpp>

#include <filesystem>
#include <iostream>

#include "cli/commands.hpp"
#include "sim/base/error.hpp"
#include "sim/base/unfinished.hpp"
#include "sim/engine/deadlock.hpp"

namespace gapsim::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  const auto add = [&]<class Value>(Value* value) {
    if constexpr (std::is_same_v<Value, bool>) {
      return parser.add_flag(option.names, *value, option.help);
    } else {
      return parser.add_option(option.names, *value, option.help)->type_name(option.placeholder);
    }
  };
  CLI::Option* added = std::visit(add, option.value)->required(option.required);
  if (option.names.starts_with('-')) {
    // A repeatable option takes one value each time, so it cannot swallow the trace.
    added->allow_extra_args(false);
  }
}

void require_command(const std::vector<Command>& commands, const std::string& typed) {
  std::vector<std::string_view> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  if (std::ranges::find(names, typed) == names.end()) {
    throw InputError{{}, "there is no command '" + typed + "'", suggest(typed, names)};
  }
}

ExitStatus run(std::vector<std::string> words) {
  CLI::App parser{"Records MPI programs, measures machines, and predicts run times with LogGP.",
                  "gapsim"};
  parser.set_version_flag("--version", "gapsim " GAPSIM_VERSION);
  parser.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) {
    CLI::App* subparser = parser.add_subcommand(command.name, command.summary);
    subparser->footer("Examples:\n" + command.examples);
    for (const Option& option : command.options) {
      add_option(*subparser, option);
    }
  }

  // Through a link named after a command, the program is that command.
  words.front() = std::filesystem::path{words.front()}.filename();
  if (std::ranges::find(commands, words.front(), &Command::name) == commands.end()) {
    words.erase(words.begin());
  }
  if (!words.empty() && !words.front().starts_with('-')) {
    require_command(commands, words.front());
  }
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? ExitStatus::success : ExitStatus::bad_input;
  }
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name)) {
      return command.run();
    }
  }
  std::cerr << parser.help();
  return ExitStatus::bad_input;
}

/// The exception being handled, as an error line and a fix.
InputError explain_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return error;
  } catch (const std::filesystem::filesystem_error& error) {
    return {{error.path1().string()},
            error.code().message(),
            "check the path, its permissions and the free space"};
  } catch (const std::bad_alloc&) {
    return {{}, "out of memory", "use a smaller input, or raise the limit ('ulimit -v')"};
  } catch (const std::system_error& error) {
    return {{}, error.what(), "check the limits on processes and open files ('ulimit -a')"};
  } catch (const std::exception& error) {
    return {{}, error.what(), "this is a fault in gapsim; report it with the command and input"};
  }
}

}  // namespace
}  // namespace gapsim::cli

int main(int argc, char** argv) {
  gapsim::clean_up_on_signals();
  try {
    return static_cast<int>(gapsim::cli::run({argv, argv + argc}));
  } catch (const gapsim::Deadlock& deadlock) {
    std::cerr << deadlock.what() << '\n';
    return static_cast<int>(gapsim::cli::ExitStatus::deadlock);
  } catch (const std::exception&) {
    std::cerr << gapsim::cli::explain_failure().what() << '\n';
    return static_cast<int>(gapsim::cli::ExitStatus::bad_input);
  }
}
