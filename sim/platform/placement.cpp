#include "sim/platform/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <random>
#include <unordered_map>

#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/platform/host_files.hpp"

namespace gapsim {
namespace {

using Nodes = std::vector<NodeId>;

/// Consecutive nodes with the same number of cores.
struct Run {
  NodeId first;
  NodeId count;
  std::int32_t cores;
};

std::vector<Run> runs_of(const Platform& platform) {
  std::vector<Run> runs;
  NodeId first = 0;
  for (const NodeGroup& group : platform.nodes) {
    runs.push_back({first, group.count, group.cores});
    first += group.count;
  }
  return runs;
}

void require_cores(const Platform& platform, Rank ranks) {
  if (platform.core_count() >= ranks) {
    return;
  }
  const NodeId nodes = platform.node_count();
  const std::int32_t cores = platform.nodes.front().cores;
  const std::string more_nodes =
      platform.nodes.size() == 1
          ? fmt::format("--set nodes.count={} or ", (ranks + cores - 1) / cores)
          : "";
  throw InputError{
      platform.nodes_location.source.empty() ? Location{platform.source} : platform.nodes_location,
      fmt::format("the trace has {}, and the platform holds only {} ({} on {})",
                  counted(ranks, "rank"), with_commas(platform.core_count()),
                  counted(platform.core_count(), "core"), counted(nodes, "node")),
      fmt::format("add nodes or cores, as with {}--set nodes.cores={}", more_nodes,
                  (ranks + nodes - 1) / nodes)};
}

Nodes fill_in_order(const Platform& platform, std::size_t ranks) {
  Nodes nodes;
  nodes.reserve(ranks);
  for (const Run& run : runs_of(platform)) {
    for (NodeId i = 0; i < run.count && nodes.size() < ranks; ++i) {
      nodes.resize(std::min(ranks, nodes.size() + run.cores), run.first + i);
    }
  }
  return nodes;
}

Nodes deal_in_turn(const Platform& platform, std::size_t ranks) {
  Nodes nodes;
  std::vector<Run> runs = runs_of(platform);
  for (std::int32_t round = 0; nodes.size() < ranks; ++round) {
    std::erase_if(runs, [&](const Run& run) { return run.cores == round; });
    for (const Run& run : runs) {
      for (NodeId i = 0; i < run.count && nodes.size() < ranks; ++i) {
        nodes.push_back(run.first + i);
      }
    }
  }
  return nodes;
}

/// Draws cores without replacement, by a shuffle that stores only the cores that it has moved.
Nodes draw_at_random(const Platform& platform, std::uint64_t ranks, std::uint64_t seed) {
  const std::vector<Run> runs = runs_of(platform);
  std::vector<std::uint64_t> first_core{0};
  for (const Run& run : runs) {
    first_core.push_back(first_core.back() + static_cast<std::uint64_t>(run.count) * run.cores);
  }
  std::mt19937_64 random{seed};
  std::unordered_map<std::uint64_t, std::uint64_t> moved;
  const auto core_at = [&](std::uint64_t place) {
    const auto found = moved.find(place);
    return found == moved.end() ? place : found->second;
  };
  Nodes nodes;
  for (std::uint64_t rank = 0; rank < ranks; ++rank) {
    // The standard distributions differ between libraries, and a seed must not.
    const std::uint64_t place = rank + random() % (first_core.back() - rank);
    const std::uint64_t core = core_at(place);
    moved[place] = core_at(rank);
    const auto run = std::ranges::upper_bound(first_core, core) - first_core.begin() - 1;
    nodes.push_back(runs[run].first +
                    static_cast<NodeId>((core - first_core[run]) / runs[run].cores));
  }
  return nodes;
}

/// Gives each group in `order` the next node of `runs`. Nothing if one does not fit.
std::optional<Nodes> seat_groups(const std::vector<Rank>& sizes, const Nodes& order,
                                 const std::vector<Run>& runs) {
  Nodes node_of_group(sizes.size());
  auto run = runs.begin();
  NodeId used = 0;
  for (const NodeId group : order) {
    if (used == run->count) {
      used = 0;
      ++run;
    }
    if (run == runs.end() || run->cores < sizes[group]) {
      return std::nullopt;
    }
    node_of_group[group] = run->first + used++;
  }
  return node_of_group;
}

/// Seats the recorded groups in order, or failing that the largest on the largest nodes.
std::optional<Nodes> keep_grouping(const Platform& platform,
                                   std::span<const std::int32_t> recorded) {
  std::unordered_map<std::int32_t, NodeId> group_of;
  std::vector<Rank> sizes;
  Nodes nodes;
  for (const std::int32_t node : recorded) {
    nodes.push_back(group_of.try_emplace(node, group_of.size()).first->second);
    sizes.resize(group_of.size());
    ++sizes[nodes.back()];
  }
  Nodes order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Run> runs = runs_of(platform);
  std::optional<Nodes> seats = seat_groups(sizes, order, runs);
  if (!seats) {
    std::ranges::stable_sort(order, std::greater{}, [&](NodeId group) { return sizes[group]; });
    std::ranges::stable_sort(runs, std::greater{}, &Run::cores);
    seats = seat_groups(sizes, order, runs);
  }
  if (!seats) {
    return std::nullopt;
  }
  std::ranges::transform(nodes, nodes.begin(), [&](NodeId group) { return (*seats)[group]; });
  return nodes;
}

Placement place_by_default(const Platform& platform, Rank ranks,
                           std::span<const std::int32_t> recorded) {
  if (std::ssize(recorded) != ranks) {
    return {fill_in_order(platform, ranks), "filling nodes in order"};
  }
  if (std::optional<Nodes> nodes = keep_grouping(platform, recorded)) {
    return {std::move(*nodes), "grouped into nodes as recorded"};
  }
  return {fill_in_order(platform, ranks),
          "filling nodes in order, as the platform cannot hold the recorded grouping"};
}

}  // namespace

Placement place(const Platform& platform, Rank ranks, std::span<const std::int32_t> recorded_nodes,
                std::string_view mapping) {
  require_cores(platform, ranks);
  if (mapping.empty()) {
    return place_by_default(platform, ranks, recorded_nodes);
  }
  if (mapping == "block") {
    return {fill_in_order(platform, ranks), "filling nodes in order"};
  }
  if (mapping == "round-robin") {
    return {deal_in_turn(platform, ranks), "dealt to nodes in turn"};
  }
  const Location option{"--map " + printable(mapping)};
  if (constexpr std::string_view seeded = "random:";
      mapping == "random" || mapping.starts_with(seeded)) {
    const std::int64_t seed =
        mapping == "random"
            ? 1
            : parse_integer({mapping.substr(seeded.size()), "the seed", option}, 0, INT64_MAX);
    return {draw_at_random(platform, ranks, seed), fmt::format("on random cores, seed {}", seed)};
  }
  if (std::error_code unreadable; !std::filesystem::exists(mapping, unreadable)) {
    throw InputError{option, "this is neither a mapping nor a file",
                     "use block, round-robin, random or random:SEED, or name an Open MPI hostfile "
                     "or rankfile"};
  }
  return place_from_file(platform, ranks, mapping);
}

}  // namespace gapsim
