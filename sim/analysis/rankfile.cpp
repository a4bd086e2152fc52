#include "sim/analysis/rankfile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <unordered_map>

#include "sim/base/text.hpp"

namespace gapsim {
namespace {

/// Empty for a node without one; ends with the last group that has any.
std::vector<std::string> names_by_node(const Platform& platform) {
  std::vector<std::string> names;
  std::size_t first = 0;
  for (const NodeGroup& group : platform.nodes) {
    if (!group.names.empty()) {
      names.resize(first);
      names.insert(names.end(), group.names.begin(), group.names.end());
    }
    first += group.count;
  }
  return names;
}

}  // namespace

Platform with_recorded_names(Platform platform, const Trace& trace) {
  if (!names_by_node(platform).empty() || trace.recorded_nodes().empty()) {
    return platform;
  }
  const auto before = [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  };
  std::set<std::string, decltype(before)> hosts;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    hosts.insert(trace.notes(rank).host.name);
  }
  auto host = hosts.begin();
  for (NodeGroup& group : platform.nodes) {
    for (; host != hosts.end() && std::ssize(group.names) < group.count; ++host) {
      group.names.push_back(*host);
    }
  }
  return platform;
}

bool are_named(const Platform& platform, std::span<const NodeId> nodes) {
  const std::vector<std::string> names = names_by_node(platform);
  return std::ranges::all_of(
      nodes, [&](NodeId node) { return node < std::ssize(names) && !names[node].empty(); });
}

std::string rankfile_text(const Platform& platform, std::span<const NodeId> node_of_rank) {
  const bool named = are_named(platform, node_of_rank);
  const std::vector<std::string> names = names_by_node(platform);
  std::unordered_map<NodeId, int> next_slot;
  std::string text;
  for (std::size_t rank = 0; rank < node_of_rank.size(); ++rank) {
    const NodeId node = node_of_rank[rank];
    const std::string host = named ? names[node] : fmt::format("+n{}", node);
    if (host.find_first_of(" \t\r\n=#") != host.npos) {
      throw InputError{platform.nodes_location,
                       fmt::format("'{}' cannot be a host in a rankfile", printable(host)),
                       "give the nodes their host names under 'names'"};
    }
    text += fmt::format("rank {}={} slot={}\n", rank, host, next_slot[node]++);
  }
  return text;
}

}  // namespace gapsim
