#include "sim/platform/platform.hpp"

#include <utility>

#include "sim/platform/topologies/star.hpp"

namespace gapsim {
namespace {

/// A node's group, and its index there.
std::pair<const NodeGroup&, std::size_t> locate(const std::vector<NodeGroup>& groups, NodeId node) {
  auto group = groups.begin();
  for (; node >= group->count; ++group) {
    node -= group->count;
  }
  return {*group, node};
}

}  // namespace

NodeId Platform::node_count() const {
  NodeId total = 0;
  for (const NodeGroup& group : nodes) {
    total += group.count;
  }
  return total;
}

std::int64_t Platform::core_count() const {
  std::int64_t total = 0;
  for (const NodeGroup& group : nodes) {
    total += std::int64_t{group.count} * group.cores;
  }
  return total;
}

const NodeGroup& Platform::group_of(NodeId node) const { return locate(nodes, node).first; }

std::string Platform::node_name(NodeId node) const {
  const auto [group, index] = locate(nodes, node);
  return index < group.names.size() ? group.names[index] : "node-" + std::to_string(node);
}

std::shared_ptr<const Topology> Platform::links() const {
  return topology ? topology : make_star(between_nodes.wire_rate());
}

}  // namespace gapsim
