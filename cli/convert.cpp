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
  std::string network = "links";
  ConvertOptions options;
};

std::vector<std::string> convert_with_progress(Arguments arguments) {
  std::optional<Platform> platform;
  if (!arguments.platform.empty()) {
    platform = load_platform(arguments.platform, arguments.options.overrides);
    arguments.options.platform = &*platform;
  }
  arguments.options.network = parse_network_model(arguments.network);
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
          "Import or export another tool's trace, or export a platform",
          "  gapsim convert scorep-run/traces.otf2 -o trace/\n"
          "  gapsim convert trace/ -o predicted.json --platform cluster.yaml\n"
          "  gapsim convert cluster.yaml -o cluster.xml\n"
          "  gapsim convert trace/ -o run.goal\n"
          "  gapsim convert trace/ -o replay/ --to ti",
          {{"input", &arguments->input, "INPUT", "The file or directory to read", true},
           {"-o,--output", &arguments->output, "OUTPUT", "The file or directory to write", true},
           {"--from", &arguments->options.from, "FORMAT",
            fmt::format("{}; by default, by its content", fmt::join(readable_formats(), ", "))},
           {"--to", &arguments->options.to, "FORMAT",
            fmt::format("{}; by default, by its extension", fmt::join(writable_formats(), ", "))},
           {"-p,--platform", &arguments->platform, "FILE",
            "Write the run predicted for it; for ti and goal, unfold collectives by its rules"},
           {"--set", &arguments->options.overrides, "KEY=VALUE", "Override a platform value"},
           {"--network", &arguments->network, "MODEL", "As for 'simulate'"},
           {"--map", &arguments->options.mapping, "MAPPING", "As for 'simulate'"}},
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
