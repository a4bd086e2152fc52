#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/scenario.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "validation/compare/measured_run.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::string max_error;
};

std::string error_text(Duration predicted, Duration measured) {
  return fmt::format("{:+.1f}%", 100 * relative_error(predicted, measured));
}

std::string text(const LoadedScenario& loaded, const Prediction& prediction,
                 const MeasuredRun& measured) {
  Table overview{"", ""};
  overview.add({"Predicted time", to_text(prediction.time)});
  overview.add({"Measured time", to_text(measured.time)});
  overview.add({"Error", error_text(prediction.time, measured.time)});
  loaded.describe(overview);
  Table ranks{">rank", ">predicted", ">measured", ">error"};
  for (Rank rank = 0; rank < loaded.trace->ranks(); ++rank) {
    const Duration end = prediction.ranks[rank].end;
    ranks.add({std::to_string(rank), to_text(end), to_text(measured.ends[rank]),
               error_text(end, measured.ends[rank])});
  }
  return fmt::format("{}\n{}", overview.text(0), ranks.text());
}

Json to_json(const LoadedScenario& loaded, const Prediction& prediction,
             const MeasuredRun& measured) {
  Json object{{"predicted_seconds", to_seconds(prediction.time)},
              {"measured_seconds", to_seconds(measured.time)},
              {"error_percent", 100 * relative_error(prediction.time, measured.time)},
              {"findings", Json::array()}};
  loaded.describe(object);
  return object;
}

ExitStatus run(const Arguments& arguments) {
  const double limit = arguments.max_error.empty()
                           ? HUGE_VAL
                           : parse_percentage({arguments.max_error, "error", {"--max-error"}});
  const LoadedScenario loaded{arguments};
  const MeasuredRun measured = measure_run(*loaded.trace);
  const Prediction prediction = loaded.scenario.replay(loaded.options);
  if (arguments.json) {
    print_json(to_json(loaded, prediction, measured));
  } else {
    print(text(loaded, prediction, measured));
  }
  return std::abs(relative_error(prediction.time, measured.time)) > limit
             ? ExitStatus::beyond_max_error
             : ExitStatus::success;
}

}  // namespace

Command validate_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"validate", "Set a prediction beside the real run",
          "  gapsim validate --platform cluster.yaml trace/ --max-error 5%",
          arguments->options({{"--max-error", &arguments->max_error, "PERCENT",
                               "Exit with 1 if the error is larger, as in 5%"}}),
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
