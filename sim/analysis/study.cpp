#include "sim/analysis/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "sim/analysis/energy.hpp"
#include "sim/analysis/noise_pacer.hpp"
#include "sim/analysis/rankfile.hpp"
#include "sim/analysis/value_list.hpp"
#include "sim/base/text.hpp"
#include "sim/fit/statistics.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim {
namespace {

/// The size and age of a file, or of those in a directory that have the extension.
std::string stamp_of(const std::filesystem::path& path,
                     std::string_view extension = block_file_extension) {
  namespace fs = std::filesystem;
  std::error_code absent;
  std::vector<fs::path> files{fs::directory_iterator{path, absent}, {}};
  if (fs::is_regular_file(path, absent)) {
    files.push_back(path);
  }
  std::ranges::sort(files);
  std::string stamp;
  for (const fs::path& file : files) {
    if (file == path || file.extension() == extension) {
      stamp += fmt::format("{} {} ", fs::file_size(file, absent),
                           fs::last_write_time(file, absent).time_since_epoch().count());
    }
  }
  return stamp;
}

/// A value may suit only some values of other keys, as a count of nodes suits a topology.
void check_choice(const Study& study, std::size_t stride, std::size_t choices, std::size_t choice) {
  const std::size_t others = study.points() / choices;
  const std::size_t tries = std::min<std::size_t>(others, 64);
  std::exception_ptr first_failure;
  for (std::size_t attempt = 0; attempt < tries; ++attempt) {
    const std::size_t other = attempt * (others - 1) / std::max<std::size_t>(tries - 1, 1);
    try {
      static_cast<void>(
          study.platform_at((other / stride * choices + choice) * stride + other % stride));
      return;
    } catch (const InputError&) {
      first_failure = first_failure ? first_failure : std::current_exception();
    }
  }
  std::rethrow_exception(first_failure);
}

RunResult run_once(const Study& study, const Trace& trace, NetworkModel network, std::size_t run) {
  const Scenario scenario{trace,
                          with_recorded_names(study.platform_at(run / study.runs_a_point()), trace),
                          study.mapping};
  NoisePacer noise{scenario.platform.noise, run % study.runs_a_point()};
  const auto [prediction, energy] = replay_with_energy(
      scenario, {.network = network, .pacer = study.seeds > 0 ? &noise : nullptr});
  const RankTime mean = prediction.mean();
  return {prediction.time, mean.computing, mean.waiting,
          energy ? std::optional{energy->total()} : std::nullopt};
}

PointResult sum_up(std::span<const RunResult> runs) {
  const auto time_at = [&](Duration RunResult::*part, double share) {
    std::vector<double> picoseconds;
    for (const RunResult& run : runs) {
      picoseconds.push_back(static_cast<double>((run.*part).count()));
    }
    return round_picoseconds(fit::quantile(picoseconds, share));
  };
  PointResult point{.median = {time_at(&RunResult::time, 0.5), time_at(&RunResult::computing, 0.5),
                               time_at(&RunResult::waiting, 0.5)},
                    .low = time_at(&RunResult::time, 0.025),
                    .high = time_at(&RunResult::time, 0.975)};
  if (runs.front().joules) {
    std::vector<double> joules;
    for (const RunResult& run : runs) {
      joules.push_back(run.joules.value_or(0));
    }
    point.median.joules = fit::median(joules);
  }
  return point;
}

}  // namespace

Variation parse_variation(std::string_view text) {
  const Location where{"--vary " + printable(text)};
  const std::size_t equals = text.find('=');
  if (equals == text.npos || equals == 0) {
    throw InputError{where, "this is not KEY=VALUES", "write it as in --vary network.L=1us..100us"};
  }
  return {std::string{text.substr(0, equals)}, expand_values(text.substr(equals + 1), where)};
}

std::size_t Study::points() const {
  std::size_t product = platforms.size();
  for (const Variation& variation : variations) {
    product = std::min(product * variation.values.size(), max_study_runs + 1);
  }
  return product;
}

std::vector<std::size_t> Study::choices(std::size_t point) const {
  std::vector<std::size_t> chosen(variations.size() + 1);
  for (std::size_t axis = variations.size(); axis > 0; --axis) {
    chosen[axis] = point % variations[axis - 1].values.size();
    point /= variations[axis - 1].values.size();
  }
  chosen.front() = point;
  return chosen;
}

Platform Study::platform_at(std::size_t point) const {
  const std::vector<std::size_t> chosen = choices(point);
  std::vector<std::string> settings = overrides;
  for (std::size_t axis = 0; axis < variations.size(); ++axis) {
    settings.push_back(variations[axis].key + "=" + variations[axis].values[chosen[axis + 1]]);
  }
  return load_platform(platforms[chosen.front()], settings);
}

bool Study::has_noise() const {
  for (std::size_t point = 0; point < points(); ++point) {
    try {
      if (!platform_at(point).noise.is_silent()) {
        return true;
      }
    } catch (const InputError&) {
      continue;  // It will be listed as failed.
    }
  }
  return false;
}

void Study::check() const {
  if (points() * runs_a_point() > max_study_runs) {
    throw InputError{{},
                     "the study has more than " + counted(max_study_runs, "run"),
                     "vary fewer values, or use fewer seeds"};
  }
  std::size_t stride = 1;
  for (const Variation& variation : std::views::reverse(variations)) {
    if (std::ranges::count(variations, variation.key, &Variation::key) > 1) {
      throw InputError{{"--vary " + printable(variation.key)},
                       "the key is varied twice",
                       "join its values with commas"};
    }
    for (std::size_t choice = 0; choice < variation.values.size(); ++choice) {
      check_choice(*this, stride, variation.values.size(), choice);
    }
    stride *= variation.values.size();
  }
  for (std::size_t choice = 0; choice < platforms.size(); ++choice) {
    check_choice(*this, stride, platforms.size(), choice);
  }
}

std::uint64_t Study::fingerprint(const Trace& trace, const std::filesystem::path& stored_at,
                                 NetworkModel network) const {
  std::string all =
      fmt::format("{} {} {} {} {} {} {} {} {}\n", trace.records(), count(trace.stored_size()),
                  stamp_of(stored_at), name_of(network), seeds, mapping, stamp_of(mapping),
                  std::filesystem::file_size("/proc/self/exe"), fmt::join(overrides, "\n"));
  for (const std::string& platform : platforms) {
    // A platform may name a SimGrid file that lies beside it.
    all += platform + stamp_of(platform) +
           stamp_of(std::filesystem::absolute(platform).parent_path(), ".xml");
  }
  for (const Variation& variation : variations) {
    all += fmt::format("{}={}\n", variation.key, fmt::join(variation.values, "\n"));
  }
  return std::hash<std::string>{}(all);
}

Crew Crew::launched() {
  // A Slurm job's own script has SLURM_PROCID too, but no step.
  for (const auto& [member, size] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                     {"PMI_RANK", "PMI_SIZE"},
                                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const char* const own = std::getenv(member);
    const char* const all = std::getenv(size);
    if (own != nullptr && all != nullptr) {
      const std::int64_t members = parse_integer({all, size}, 1, max_ranks);
      return {static_cast<int>(parse_integer({own, member}, 0, members - 1)),
              static_cast<int>(members)};
    }
  }
  return {};
}

StudyResults run_study(const Study& study, const Trace& trace, StudyJournal& journal,
                       const Workforce& workforce, Crew crew) {
  const std::size_t runs = study.points() * study.runs_a_point();
  StudyResults results;
  std::vector<std::size_t> order;
  for (std::size_t run = 0; run < runs; ++run) {
    if (journal.find(run)) {
      ++results.resumed;
    } else if (run % crew.size == static_cast<std::size_t>(crew.member)) {
      order.push_back(run);
    }
  }
  for (std::size_t run = runs; crew.member == 0 && run-- > 0;) {
    if (run % crew.size != 0) {
      order.push_back(run);
    }
  }

  std::vector<RunResult> done(runs);
  std::vector<std::string> errors(runs);
  workforce.for_each(order.size(), [&](std::size_t job) {
    const std::size_t run = order[job];
    if (journal.find(run)) {
      return;
    }
    try {
      done[run] = run_once(study, trace, workforce.network, run);
    } catch (const std::exception& error) {
      errors[run] = error.what();
      return;
    }
    journal.add(run, done[run]);
  });

  for (std::size_t first = 0; crew.member == 0 && first < runs; first += study.runs_a_point()) {
    std::string error;
    for (std::size_t run = first; run < first + study.runs_a_point(); ++run) {
      done[run] = journal.find(run).value_or(done[run]);
      error = error.empty() ? errors[run] : error;
    }
    results.points.push_back(error.empty()
                                 ? sum_up(std::span{done}.subspan(first, study.runs_a_point()))
                                 : PointResult{error});
  }
  return results;
}

}  // namespace gapsim
