#include "sim/convert/convert.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string input;
  std::string output;
  std::string platform;
  ConvertOptions options;
};

std::vector<std::string> convert_with_progress(Arguments arguments) {
  if (!arguments.platform.empty()) {
    arguments.options.collectives = load_platform(arguments.platform, {}).collectives;
  }
  ProgressBar bar{"converting"};
  arguments.options.progress = bar.callback();
  return convert(arguments.input, arguments.output, arguments.options);
}

ExitStatus run(const Arguments& arguments) {
  for (const std::string& remark : convert_with_progress(arguments)) {
    print_note(remark);
  }
  return ExitStatus::success;
}

}  // namespace

Command convert_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"convert",
          "Import or export another tool's trace",
          "  gapsim convert smpi_simgrid.txt -o trace/\n"
          "  gapsim convert trace/ -o run.goal\n"
          "  gapsim convert trace/ -o replay/ --to ti",
          {{"input", &arguments->input, "INPUT", "The file or directory to read", true},
           {"-o,--output", &arguments->output, "OUTPUT", "The file or directory to write", true},
           {"--from", &arguments->options.from, "FORMAT",
            fmt::format("{}; by default, by its content", fmt::join(readable_formats(), ", "))},
           {"--to", &arguments->options.to, "FORMAT",
            fmt::format("{}; by default, by its extension", fmt::join(writable_formats(), ", "))},
           {"-p,--platform", &arguments->platform, "FILE",
            "Unfold collectives by its algorithms, not the textbook's"}},
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
