#pragma once

#include <filesystem>
#include <vector>

#include "sim/convert/format.hpp"

namespace gapsim::formats::goal {

using NodeIndex = std::uint32_t;

struct Edge {
  NodeIndex node = 0;
  bool on_start = false;  ///< "irequires": it is enough that the earlier one has started.
};

struct Node {
  Operation operation = Operation::local;  ///< A send, a receive, or local for "calc".
  Rank peer = no_rank;
  std::int32_t tag = 0;
  std::uint64_t amount = 0;  ///< Bytes or nanoseconds.
  std::size_t line = 0;
  std::vector<Edge> needs;
};

/// The operations of each rank.
using Graph = std::vector<std::vector<Node>>;

Graph parse_graph(const std::filesystem::path& file, Remarks& remarks);

/// For each rank, its operations in the order in which a run on a nominal machine starts them.
/// Throws InputError, naming `source`, if operations require each other.
std::vector<std::vector<NodeIndex>> start_order(const Graph& graph, const std::string& source);

}  // namespace gapsim::formats::goal
