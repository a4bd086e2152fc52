#include "sim/generate/generate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/generate/workload.hpp"

namespace gapsim {
namespace {

using workloads::Workload;

std::vector<Workload> all_workloads() {
  std::vector<Workload> all{
      {"sweep", workloads::sweep},
      {"halo", workloads::halo},
      {"all-to-all", workloads::all_to_all, workloads::most_ranks_if_quadratic},
      {"random", workloads::random_pairs},
  };
  std::ranges::copy(workloads::collective_loops(), std::back_inserter(all));
  return all;
}

Workload find_workload(std::string_view name) {
  const std::vector<Workload> all = all_workloads();
  const auto found = std::ranges::find(all, name, &Workload::name);
  if (found == all.end()) {
    throw InputError{{},
                     fmt::format("there is no workload '{}'", printable(name)),
                     suggest(name, workload_names())};
  }
  return *found;
}

void require(bool holds, const char* option, const std::string& range) {
  if (!holds) {
    throw InputError{{option}, "the value is out of range", "give " + range};
  }
}

void require_count(int value, const char* option, int most) {
  require(value >= 1 && value <= most, option, "a number from 1 to " + with_commas(most));
}

void check(const WorkloadSettings& settings, const Workload& workload) {
  require_count(settings.ranks, "--ranks", workload.most_ranks);
  require_count(settings.iterations, "--iterations", 1'000'000'000);
  require_count(settings.blocks, "--blocks", 1'000'000);
  require_count(settings.peers, "--peers", 1'000'000);
  require_count(settings.dimensions, "--dimensions", 8);
  require(settings.size <= Bytes{1ULL << 40U}, "--size", "at most 1TiB");
  require(settings.compute >= 0s && settings.compute <= 1h, "--compute", "a time from 0s to 3600s");
  require(settings.noise >= 0 && settings.noise <= 10, "--noise", "a share from 0% to 1000%");
}

}  // namespace

std::vector<std::string_view> workload_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(all_workloads(), std::back_inserter(names), &Workload::name);
  return names;
}

std::uint64_t generate(std::string_view workload, const WorkloadSettings& settings,
                       const std::filesystem::path& directory, const Progress& progress) {
  const Workload chosen = find_workload(workload);
  check(settings, chosen);
  const workloads::Iteration write_iteration = chosen.prepare(settings);
  TraceWriter writer{directory, settings.ranks};
  workloads::Script script{writer, settings};
  for (Rank rank = 0; rank < settings.ranks; ++rank) {
    script.init(rank);
    for (int iteration = 0; iteration < settings.iterations; ++iteration) {
      write_iteration(script, rank, iteration);
    }
    script.finalize();
    if (progress) {
      progress((rank + 1.0) / settings.ranks);
    }
  }
  writer.note(Property{
      "generated", fmt::format("{}, {}, size {}, compute {}, noise {:g}%, seed {}", workload,
                               counted(settings.iterations, "iteration"), to_text(settings.size),
                               to_text(settings.compute), 100 * settings.noise, settings.seed)});
  writer.commit();
  return script.records();
}

}  // namespace gapsim
