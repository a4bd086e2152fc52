#include "capture/launch/measuring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "capture/launch/process.hpp"
#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/fit/sample_format.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

/// Sorts the launcher's output into samples, progress and everything else.
struct Collector {
  std::ofstream file;
  const Progress& progress;
  std::optional<std::string> tag;  ///< What the launcher puts before the benchmark's lines.
  std::string ranks;
  bool has_timings = false;
  bool finished = false;

  void take(std::string_view printed) {
    const std::string line = untagged(printed);
    if (const auto sample = after(fit::sample_marker, line)) {
      if (is_garbled(*sample)) {
        return;
      }
      file << *sample << '\n';
      has_timings = has_timings || (!sample->starts_with('#') && *sample != fit::samples_heading);
      finished = finished || sample->starts_with("# finished_after_s");
      ranks = after("# ranks: ", *sample).value_or(ranks);
    } else if (const auto fraction = after(fit::progress_marker, line)) {
      file.flush();
      if (progress) {
        progress(std::atof(std::string{*fraction}.c_str()));
      }
    } else {
      std::fputs((line + "\n").c_str(), stderr);
    }
  }

  /// mpirun --tag-output tags each block that it reads, and so the middle of some lines too.
  std::string untagged(std::string_view printed) {
    std::string line{printed};
    if (const std::size_t marker = line.find(fit::sample_marker); !tag && marker < line.size()) {
      tag = line.substr(0, marker);
    }
    for (std::size_t at = 0; tag && !tag->empty() && (at = line.find(*tag, at)) < line.size();) {
      line.erase(at, tag->size());
    }
    return line;
  }

  /// A timing that other output has run into is lost, but need not spoil the rest.
  static bool is_garbled(std::string_view sample) {
    return !sample.starts_with('#') &&
           (std::ranges::count(sample, ',') != std::ranges::count(fit::samples_heading, ',') ||
            sample.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_,.+-") < sample.size());
  }

  static std::optional<std::string_view> after(std::string_view marker, std::string_view line) {
    const std::size_t start = line.find(marker);
    if (start == std::string_view::npos) {
      return {};
    }
    line.remove_prefix(start + marker.size());
    return line.substr(0, line.find('\r'));
  }
};

fs::path benchmark_program() {
  fs::path program = installed_file("bin/gapsim-benchmark");
  if (!fs::exists(program)) {
    throw InputError{{program.string()},
                     "the benchmark is missing",
                     "build it with './run build', or install gapsim again"};
  }
  return program;
}

void check_written(const std::ofstream& file, const fs::path& path) {
  if (!file) {
    throw InputError{{path.string()},
                     "cannot write the samples: " + system_reason(),
                     "name a file in a writable directory with free space, with -o"};
  }
}

[[noreturn]] void explain_failure(const std::string& launcher, int status, const Collector& seen,
                                  const fs::path& kept) {
  if (seen.ranks == "1") {
    throw InputError{
        {launcher},
        "the benchmark ran on one rank, and a message needs two",
        "start at least two, as in '-- mpirun -np 2'; if you did, the launcher belongs "
        "to another MPI library: set GAPSIM_MPI to openmpi or mpich, or build with it"};
  }
  if (!seen.has_timings) {
    throw InputError{{launcher},
                     fmt::format("it ended with status {} before anything was measured", status),
                     "give a launcher to which a program can be appended, as in '-- mpirun -np 2'"};
  }
  throw InputError{
      {launcher},
      fmt::format("the benchmark was cut short (status {})", status),
      fmt::format("run it again, or fit what it measured with '--from {}'", kept.string())};
}

}  // namespace

void measure_machine(std::vector<std::string> launcher, Duration budget, const fs::path& samples,
                     const Progress& progress) {
  const double seconds = to_seconds(budget);
  launcher.push_back(benchmark_program());
  launcher.push_back(fmt::format("{:.3f}", std::max(0.92 * seconds - 0.8, seconds / 2)));

  const fs::path partial = partial_path(samples);
  Collector collector{std::ofstream{partial}, progress};
  check_written(collector.file, samples);
  const auto discard_if_empty = [&] {
    if (!collector.has_timings) {
      fs::remove(partial);
    }
  };
  int status = 0;
  try {
    status = run_and_wait(
        {.command = launcher, .read_line = [&](std::string_view line) { collector.take(line); }});
  } catch (const InputError&) {
    discard_if_empty();
    throw;
  }
  discard_if_empty();
  if (!collector.finished || !collector.has_timings) {
    explain_failure(launcher.front(), status, collector, partial);
  }
  collector.file.close();
  check_written(collector.file, samples);
  fs::rename(partial, samples);
}

}  // namespace gapsim
