#include <fmt/core.h>

#include <iostream>

#include "capture/launch/recording.hpp"
#include "cli/commands.hpp"
#include "sim/base/text.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string output;
  std::vector<std::string> command;
};

void explain_no_trace(const Arguments& arguments, int status) {
  const InputError error =
      status != 0
          ? InputError{{arguments.output},
                       fmt::format("nothing was recorded: '{}' failed with status {} before any "
                                   "rank had started recording",
                                   arguments.command.front(), status),
                       "see its messages above, and check that it runs without 'gapsim capture'"}
          : InputError{{arguments.output},
                       "nothing was recorded: unless a warning above says why, no process called "
                       "MPI_Init through the capture library",
                       "check that the program uses MPI, that it links MPI as a shared library "
                       "(ldd), and that no script or container clears LD_PRELOAD"};
  std::cerr << error.what() << '\n';
}

/// Returns whether the trace can be read.
bool summarise(const std::string& directory) {
  try {
    const Trace trace{directory};
    std::cerr << fmt::format("gapsim: recorded {} in {} ({}){}\n", counted(trace.ranks(), "rank"),
                             directory, to_text(trace.stored_size()),
                             trace.complete() ? "" : "; the trace is incomplete");
    return true;
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return false;
  }
}

ExitStatus run(const Arguments& arguments) {
  const RecordedRun recorded = record(arguments.command, arguments.output);
  if (!recorded.has_trace) {
    explain_no_trace(arguments, recorded.exit_status);
  }
  const bool usable = recorded.has_trace && summarise(arguments.output);
  return usable || recorded.exit_status != 0 ? ExitStatus{recorded.exit_status}
                                             : ExitStatus::bad_input;
}

}  // namespace

Command capture_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"capture",
          "Record an MPI program, unmodified, as a trace",
          "  gapsim capture -o trace/ -- mpirun -np 4 ./app\n"
          "  gapsim capture -o trace/ -- srun -n 512 python3 model.py",
          {{"-o,--output", &arguments->output, "DIR", "The trace; every rank writes here", true},
           {"command", &arguments->command, "COMMAND", "The launcher and program, after --", true}},
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
