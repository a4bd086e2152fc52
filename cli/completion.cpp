#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace gapsim::cli {
namespace {

constexpr const char* script =
    R"(# Completion of gapsim for bash. Whatever is no command or option completes as a file name.
_gapsim() {{
  local command=${{1##*/}} word=$2 choices='' earlier
  for earlier in "${{COMP_WORDS[@]:0:COMP_CWORD}}"; do
    [[ $earlier != -- ]] || return 0 # The rest belongs to a launcher.
  done
  if [[ $command == gapsim ]] && ((COMP_CWORD == 1)); then
    choices='{}--help --version'
  elif [[ $word == -* ]]; then
    [[ $command != gapsim ]] || command=${{COMP_WORDS[1]}}
    case $command in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _gapsim gapsim simulate
)";

std::string options_of(const Command& command) {
  std::string names;
  for (const Option& option : command.options) {
    names += option.names.starts_with('-') ? option.names + ' ' : "";
  }
  std::ranges::replace(names, ',', ' ');
  return names + "--help";
}

ExitStatus run() {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names += command.name + ' ';
    cases += fmt::format("      {}) choices='{}' ;;\n", command.name, options_of(command));
  }
  print(fmt::format(script, names, cases));
  return ExitStatus::success;
}

}  // namespace

Command completion_command() {
  return {"completion",
          "Print the script that completes commands and options in bash",
          "  source <(gapsim completion)",
          {},
          run};
}

}  // namespace gapsim::cli
