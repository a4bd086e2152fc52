#include "sim/generate/generate.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string workload;
  std::string output;
  WorkloadSettings settings;
  std::string size = spell(settings.size);
  std::string compute = spell(Duration{settings.compute});
  std::string noise = "0%";
  std::string seed = std::to_string(settings.seed);
};

ExitStatus run(const Arguments& arguments) {
  WorkloadSettings settings = arguments.settings;
  settings.size = parse_size({arguments.size, "size", {"--size"}});
  settings.compute =
      std::chrono::round<Nanoseconds>(parse_duration({arguments.compute, "time", {"--compute"}}));
  settings.noise = parse_percentage({arguments.noise, "noise", {"--noise"}});
  settings.seed = parse_integer({arguments.seed, "seed", {"--seed"}}, 0, UINT32_MAX);
  const std::uint64_t records = generate(arguments.workload, settings, arguments.output,
                                         ProgressBar{"generating"}.callback());
  fmt::print(stderr, "Wrote {} of {} to {}\n", counted(records, "record"),
             counted(settings.ranks, "rank"), printable(arguments.output));
  return ExitStatus::success;
}

}  // namespace

Command generate_command() {
  auto arguments = std::make_shared<Arguments>();
  WorkloadSettings& settings = arguments->settings;
  const auto help = [](std::string_view text, const auto& preset) {
    return fmt::format("{} (default {})", text, preset);
  };
  return {
      "generate",
      "Write the trace of a synthetic workload",
      "  gapsim generate sweep --ranks 1024 -o trace/\n"
      "  gapsim generate halo --ranks 4096 --size 64KiB --compute 1ms --noise 5% -o trace/\n"
      "  gapsim generate allreduce --ranks 1000000 --iterations 1 --size 8B -o trace/",
      {{"workload", &arguments->workload, "WORKLOAD",
        fmt::format("{}", fmt::join(workload_names(), ", ")), true},
       {"-o,--output", &arguments->output, "DIR", "The new trace", true},
       {"-n,--ranks", &settings.ranks, "N", help("Ranks", settings.ranks)},
       {"--iterations", &settings.iterations, "N", help("Iterations", settings.iterations)},
       {"--size", &arguments->size, "SIZE", help("Of a message or block", arguments->size)},
       {"--compute", &arguments->compute, "TIME", help("Of each computation", arguments->compute)},
       {"--noise", &arguments->noise, "PERCENT", help("Its standard deviation", arguments->noise)},
       {"--seed", &arguments->seed, "N", help("For noise and random pairs", arguments->seed)},
       {"--blocks", &settings.blocks, "N", help("sweep: stages an octant", settings.blocks)},
       {"--dimensions", &settings.dimensions, "N", help("halo: axes", settings.dimensions)},
       {"--peers", &settings.peers, "N", help("random: partners an iteration", settings.peers)}},
      [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
