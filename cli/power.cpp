#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/input.hpp"
#include "sim/analysis/power_fit.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/power_yaml.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string trace;
  std::string meter;
  std::string start;
  std::string report;
  bool json = false;
};

std::optional<double> start_of(const Arguments& arguments) {
  if (arguments.start.empty()) {
    return std::nullopt;
  }
  char* end = nullptr;
  const double seconds = std::strtod(arguments.start.c_str(), &end);
  if (end == arguments.start.c_str() || !std::isfinite(seconds) ||
      (*end != '\0' && std::string_view{end} != "s")) {
    throw InputError{{"--start"},
                     fmt::format("'{}' is not a time in seconds", printable(arguments.start)),
                     "write it as in the log's first column"};
  }
  return seconds;
}

ExitStatus run(const Arguments& arguments) {
  const MeterLog log = read_meter_log(arguments.meter);
  const PowerFit fit = fit_power(*load_trace(arguments.trace), log, start_of(arguments));
  const std::string yaml = "power: " + write_power(fit.power, 4);
  const Plot plot{
      "Power of all nodes",
      {"since the run's start", Plot::Unit::seconds},
      {"watts"},
      {{"meter", Plot::Mark::dots, fit.measured}, {"fit", Plot::Mark::line, fit.fitted}}};
  present({"Power",
           {{"Readings", fmt::format("{}, of {}", with_commas(log.readings.size()),
                                     counted(fit.nodes, "node"))},
            {"Typical error", fmt::format("{:.3g} W", fit.error)}},
           {{.title = "For the platform", .remark = yaml, .plots = {plot}}},
           fit.warnings},
          {{"nodes", fit.nodes},
           {"base_watts", fit.power.base},
           {"compute_watts", fit.power.compute},
           {"poll_watts", fit.power.poll},
           {"copy_watts", fit.power.copy},
           {"error_watts", fit.error},
           {"yaml", yaml},
           {"notes", fit.warnings}},
          arguments.json, arguments.report);
  return ExitStatus::success;
}

}  // namespace

Command power_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"power",
          "Fit a platform's power values to a meter's log of a recorded run",
          "  gapsim power trace/ --meter watts.csv --start 12.5",
          {trace_argument(arguments->trace),
           {"--meter", &arguments->meter, "FILE", "CSV of seconds and watts, for all nodes", true},
           {"--start", &arguments->start, "SECONDS",
            "The log's time at the return of MPI_Init (default: its first reading)"},
           report_option(arguments->report),
           {"--json", &arguments->json, "", "Print one JSON object"}},
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
