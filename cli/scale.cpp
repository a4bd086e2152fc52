#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "cli/commands.hpp"
#include "cli/digest.hpp"
#include "cli/input.hpp"
#include "cli/scenario.hpp"
#include "sim/analysis/sweep_model.hpp"
#include "sim/analysis/value_list.hpp"
#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim::cli {
namespace {

struct Arguments : ScenarioArguments {
  std::string ranks;
  std::string k_blocks;
  std::string angle_blocks;
  std::string grid;
  std::string iterations;
  bool weak = false;
  std::string recorded;
  std::string output;
  std::string report;
  std::optional<int> jobs;
};

constexpr std::size_t most_shapes = 10'000;

/// Each shape with each value of one option.
void multiply(std::vector<SweepShape>& shapes, const std::string& list, const char* option,
              const std::function<void(SweepShape&, const Typed&)>& set) {
  if (list.empty()) {
    return;
  }
  const std::vector<std::string> values = expand_values(list, {option});
  if (shapes.size() * values.size() > most_shapes) {
    throw InputError{{option}, "there are more than " + counted(most_shapes, "run"), "list fewer"};
  }
  for (const SweepShape& shape : std::exchange(shapes, {})) {
    for (const std::string& value : values) {
      set(shapes.emplace_back(shape), {value, "value", {option}});
    }
  }
}

std::vector<SweepShape> shapes_of(const Arguments& arguments, const SweepShape& recorded) {
  const auto number = [](const Typed& value) {
    return static_cast<int>(parse_integer(value, 1, 1'000'000));
  };
  std::vector<SweepShape> shapes{recorded};
  multiply(shapes, arguments.grid, "--grid", [](SweepShape& shape, const Typed& value) {
    shape.cells = parse_cells(value.text, value.where);
  });
  multiply(shapes, arguments.iterations, "--iterations",
           [&](SweepShape& shape, const Typed& value) { shape.iterations = number(value); });
  multiply(shapes, arguments.ranks, "--ranks", [&](SweepShape& shape, const Typed& value) {
    shape.processes = parse_process_grid(value.text, value.where);
    for (std::size_t axis = 0; arguments.weak && axis < 2; ++axis) {
      shape.cells[axis] = number({std::to_string(std::int64_t{shape.cells[axis]} *
                                                 shape.processes[axis] / recorded.processes[axis]),
                                  "the side of the grid", value.where});
    }
  });
  multiply(shapes, arguments.k_blocks, "--k-block",
           [&](SweepShape& shape, const Typed& value) { shape.k_block = number(value); });
  multiply(shapes, arguments.angle_blocks, "--angle-block",
           [&](SweepShape& shape, const Typed& value) { shape.angle_block = number(value); });
  if (!arguments.output.empty() && shapes.size() > 1) {
    throw InputError{{"--output"}, "a trace holds one run", "give one value for each option"};
  }
  return shapes;
}

std::string cells_text(const SweepShape& shape) {
  return fmt::format("{}x{}x{}", shape.cells[0], shape.cells[1], shape.cells[2]);
}

std::string processes_text(const SweepShape& shape) {
  return fmt::format("{}x{}", shape.processes[0], shape.processes[1]);
}

Digest digest_of(const SweepModel& model, const std::vector<SweepPrediction>& predictions) {
  Digest::Section section{"Predictions",
                          {">ranks", ">as", ">cells", ">iterations", ">k-block", ">angle-block",
                           ">time", ">efficiency"}};
  Plot plot{"Run time", {"ranks", Plot::Unit::number, true}, {"time", Plot::Unit::seconds, true}};
  for (const auto& [shape, time, mean] : predictions) {
    section.rows.push_back({with_commas(shape.ranks()), processes_text(shape), cells_text(shape),
                            std::to_string(shape.iterations), std::to_string(shape.k_block),
                            std::to_string(shape.angle_block), to_text(time),
                            share(mean.computing, time)});
    const std::string name =
        fmt::format("k-block {}, angle-block {}", shape.k_block, shape.angle_block);
    auto series = std::ranges::find(plot.series, name, &Plot::Series::name);
    if (series == plot.series.end()) {
      series = plot.series.insert(series, {name, Plot::Mark::dots});
    }
    series->points.push_back({static_cast<double>(shape.ranks()), to_seconds(time)});
  }
  section.plots.push_back(plot);
  return {
      "Scaling of the sweep",
      {{"Recorded",
        fmt::format("{} cells on {} ranks, {}", cells_text(model.shape),
                    processes_text(model.shape), counted(model.shape.iterations, "iteration"))},
       {"Computation",
        fmt::format("{} a cell and direction, {} a cell and iteration, {} a call",
                    to_text(from_seconds(model.per_update)), to_text(from_seconds(model.per_cell)),
                    to_text(from_seconds(model.per_call)))}},
      {section}};
}

Json to_json(const SweepModel& model, const std::vector<SweepPrediction>& predictions) {
  Json object{{"seconds_per_update", model.per_update},
              {"seconds_per_cell", model.per_cell},
              {"seconds_per_call", model.per_call}};
  for (const auto& [shape, time, mean] : predictions) {
    object["runs"].push_back({{"ranks", shape.ranks()},
                              {"processes", shape.processes},
                              {"cells", shape.cells},
                              {"iterations", shape.iterations},
                              {"k_block", shape.k_block},
                              {"angle_block", shape.angle_block},
                              {"predicted_seconds", to_seconds(time)},
                              {"computing_seconds", to_seconds(mean.computing)}});
  }
  return object;
}

ExitStatus run(const Arguments& arguments) {
  const Platform platform = load_platform(arguments.platform, arguments.overrides);
  const SweepModel model = fit_sweep(*load_trace(arguments.trace), arguments.recorded);
  const std::vector<SweepShape> shapes = shapes_of(arguments, model.shape);
  const std::vector<SweepPrediction> predictions =
      predict_sweeps(model, shapes, platform, arguments.mapping,
                     {parse_network_model(arguments.network), thread_count(arguments.jobs),
                      ProgressBar{"scaling"}.callback()});
  if (!arguments.output.empty()) {
    write_sweep(model, shapes.front(), arguments.output);
  }
  present(digest_of(model, predictions), to_json(model, predictions), arguments.json,
          arguments.report);
  return ExitStatus::success;
}

}  // namespace

Command scale_command() {
  auto arguments = std::make_shared<Arguments>();
  return {
      "scale", "Predict a recorded sweep on other process grids and with other blocks",
      "  gapsim scale --platform cluster.yaml trace/ --ranks 4..1024 --k-block 1,4,16\n"
      "  gapsim scale --platform cluster.yaml trace/ --ranks 32x16 --weak -o large-trace/",
      arguments->options(
          {{"-n,--ranks", &arguments->ranks, "VALUES", "Counts, ranges, or grids such as 4x2"},
           {"--k-block", &arguments->k_blocks, "VALUES", "Planes in a pipeline stage"},
           {"--angle-block", &arguments->angle_blocks, "VALUES", "Directions in a pipeline stage"},
           {"--grid", &arguments->grid, "XxYxZ", "Cells in the whole box"},
           {"--iterations", &arguments->iterations, "N", "Source iterations"},
           {"--weak", &arguments->weak, "", "Grow the box with the ranks"},
           {"--recorded", &arguments->recorded, "OPTIONS",
            "The recorded run in gapsim-sweep's options (default: its command)"},
           {"-o,--output", &arguments->output, "DIR", "Write the predicted run as a trace"},
           report_option(arguments->report),
           jobs_option(arguments->jobs)}),
      [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
