#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "capture/launch/measuring.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/base/files.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/base/wrap.hpp"
#include "sim/fit/calibration.hpp"
#include "validation/report/calibration_report.hpp"

namespace gapsim::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string output;
  std::vector<std::string> launcher;
  std::vector<std::string> from;
  std::vector<std::string> from_within;
  std::string budget = "60s";
  std::string report;
  fit::Extent extent;
  bool json = false;

  [[nodiscard]] bool refits() const { return !from.empty() || !from_within.empty(); }

  [[nodiscard]] fs::path samples_file() const {
    return fs::path{fs::is_other(output) ? "platform" : output}.replace_extension(".samples.csv");
  }
};

/// Everything that can be refused before a minute is spent on measuring.
void check(const Arguments& arguments) {
  if (arguments.refits() != arguments.launcher.empty()) {
    throw InputError{
        {"gapsim calibrate"},
        arguments.refits() ? "there are both samples and a launcher" : "nothing to fit",
        "either end with a launcher, as in '-- mpirun -np 2', or give --from SAMPLES"};
  }
  const auto check_count = [](const std::optional<int>& count, const char* option, int most) {
    parse_integer({std::to_string(count.value_or(1)), "count", {option}}, 1, most);
  };
  check_count(arguments.extent.nodes, "--nodes", max_nodes);
  check_count(arguments.extent.cores, "--cores", max_cores);

  std::vector<std::string> taken = arguments.from;
  taken.insert(taken.end(), arguments.from_within.begin(), arguments.from_within.end());
  taken.push_back(arguments.samples_file());
  for (const std::string& file : {arguments.output, arguments.report}) {
    const auto is_same = [&](const std::string& other) {
      return fs::weakly_canonical(fs::absolute(file)) == fs::weakly_canonical(fs::absolute(other));
    };
    if (fs::is_directory(file) || (!file.empty() && std::ranges::any_of(taken, is_same))) {
      throw InputError{{file},
                       "it is a directory, or another of this command's files",
                       "name a file of its own"};
    }
    taken.push_back(file);
  }
}

fit::SampleSet gather_samples(const Arguments& arguments) {
  if (!arguments.refits()) {
    const Duration budget = parse_duration({arguments.budget, "time", {"--budget"}});
    if (budget < 1s) {
      throw InputError{{"--budget"}, "it is less than 1 s", "allow more, as in '--budget 10s'"};
    }
    measure_machine(arguments.launcher, budget, arguments.samples_file(),
                    ProgressBar{"calibrating"}.callback());
    return fit::read_samples(arguments.samples_file());
  }
  fit::SampleSet set;
  for (const std::string& path : arguments.from) {
    set.merge(fit::read_samples(path));
  }
  for (const std::string& path : arguments.from_within) {
    set.merge(fit::read_samples(path, fit::Scope::within_node));
  }
  return set;
}

Json to_json(const fit::Verdict& verdict) {
  Json object{{"question", verdict.question},
              {"outcome", name_of(verdict.outcome)},
              {"answer", verdict.answer}};
  for (const auto& [key, value] : verdict.numbers) {
    object[key] = value;
  }
  return object;
}

Json to_json(const fit::FittedTransport& fitted) {
  const Transport& transport = fitted.transport;
  const auto limit = [](Bytes size) {
    return size == unlimited_bytes ? Json{} : Json(count(size));
  };
  const MessageCost empty = transport.cost(0_B);
  Json object{{"one_way_seconds", to_seconds(transport.one_way_time(0_B))},
              {"latency_seconds", to_seconds(transport.segments.front().latency.fixed)},
              {"send_overhead_seconds", to_seconds(empty.send_overhead)},
              {"receive_overhead_seconds", to_seconds(empty.receive_overhead)},
              {"gap_seconds", to_seconds(empty.gap)},
              {"bytes_per_second", transport.wire_rate().bytes_per_second()},
              {"eager_limit_bytes", limit(transport.eager_limit)},
              {"inline_limit_bytes", limit(transport.inline_limit)},
              {"segments", transport.segments.size()},
              {"error_percent", 100 * fitted.quality.round_trip},
              {"scatter_percent", 100 * fitted.quality.scatter}};
  for (const fit::Verdict& verdict : fitted.verdicts) {
    object["verdicts"].push_back(to_json(verdict));
  }
  return object;
}

Json to_json(const fit::Calibration& calibration, const Arguments& arguments) {
  Json object{{"platform", arguments.output},
              {"samples", calibration.platform.source},
              {"nodes", calibration.platform.node_count()},
              {"cores", calibration.platform.nodes.front().cores},
              {"between_nodes", nullptr},
              {"within_node", nullptr},
              {"warnings", calibration.warnings}};
  for (const fit::FittedTransport& fitted : calibration.transports) {
    const bool within = fitted.timings.scope == fit::Scope::within_node;
    object[within ? "within_node" : "between_nodes"] = to_json(fitted);
  }
  return object;
}

std::string to_text(const fit::FittedTransport& fitted) {
  Table table{"", ""};
  for (const auto& [label, value] : headline_figures(fitted)) {
    table.add({label, value});
  }
  std::string text = fmt::format("Messages {}\n{}\n", title_of(fitted.timings.scope), table.text());
  for (int number = 1; const fit::Verdict& verdict : fitted.verdicts) {
    if (verdict.outcome != fit::Verdict::Outcome::not_measured) {
      text +=
          fmt::format("  {}. {} (LogGP: {})\n", number, verdict.question, name_of(verdict.outcome));
      text += wrapped(printable(verdict.answer), "     ", "     ");
    }
    ++number;
  }
  return text + "\n";
}

ExitStatus run(const Arguments& arguments) {
  check(arguments);
  const fit::Calibration calibration = fit::calibrate(gather_samples(arguments), arguments.extent);
  write_text(arguments.output, platform_text(calibration));
  if (!arguments.report.empty()) {
    write_text(arguments.report, report::calibration_report(calibration));
  }
  if (arguments.json) {
    print_json(to_json(calibration, arguments));
  } else {
    for (const fit::FittedTransport& fitted : calibration.transports) {
      print(to_text(fitted));
    }
    const NodeGroup& nodes = calibration.platform.nodes.front();
    print(fmt::format("Wrote {} ({} of {}) from {}\n", printable(arguments.output),
                      counted(nodes.count, "node"), counted(nodes.cores, "core"),
                      printable(calibration.platform.source)));
  }
  std::ranges::for_each(calibration.warnings, print_note);
  return ExitStatus::success;
}

}  // namespace

Command calibrate_command() {
  auto arguments = std::make_shared<Arguments>();
  return {
      "calibrate",
      "Measure a machine, test whether LogGP holds on it, and write its platform",
      "  gapsim calibrate -o cluster.yaml -- mpirun -np 4 --host a:2,b:2\n"
      "  gapsim calibrate -o cluster.yaml --budget 10s --report cluster.html -- srun -N 4\n"
      "  gapsim calibrate -o cluster.yaml --from cluster.samples.csv --nodes 512",
      {{"-o,--output", &arguments->output, "FILE", "The platform; samples are kept beside it",
        true},
       {"--budget", &arguments->budget, "TIME", "The most time to take (default 60s)"},
       {"--from", &arguments->from, "SAMPLES",
        "Fit gapsim's samples, netgauge's output or SimGrid's CSV directory instead of measuring"},
       {"--from-within-node", &arguments->from_within, "SAMPLES",
        "The same, where another tool's two ranks shared a node"},
       {"--nodes", &arguments->extent.nodes, "N", "Nodes of the platform (default: as launched)"},
       {"--cores", &arguments->extent.cores, "N", "Cores of a node (default: its ranks)"},
       {"--report", &arguments->report, "FILE", "Write the plots and verdicts as an HTML page"},
       {"--json", &arguments->json, "", "Print one JSON object"},
       {"launcher", &arguments->launcher, "LAUNCHER", "After --; the benchmark is appended to it"}},
      [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
