#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "sim/engine/scenario.hpp"

namespace gapsim::cli {

/// What every command that replays a trace is told.
struct ScenarioArguments {
  std::string trace;
  std::string platform;
  std::vector<std::string> overrides;
  std::string network = "links";
  std::string mapping;
  bool json = false;

  /// These, and then `more`.
  std::vector<Option> options(std::vector<Option> more = {});
};

struct LoadedScenario {
  explicit LoadedScenario(const ScenarioArguments& arguments);

  /// Rows that say what was replayed where, after one of the caller's.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> overview(std::string label,
                                                                          std::string value) const;
  /// Those rows alone.
  void describe(Table& table) const;
  /// The same as keys of an object.
  void describe(Json& object) const;

  /// What a prediction leaves out or takes from the recording, a sentence each.
  [[nodiscard]] std::vector<std::string> caveats(const Prediction& prediction) const;

  ReplayOptions options;
  Platform as_written;
  std::unique_ptr<const Trace> trace;
  Scenario scenario;
};

}  // namespace gapsim::cli
