#pragma once

#include <algorithm>
#include <vector>

#include "sim/platform/platform.hpp"

namespace gapsim {

/// Platform::group_of for many look-ups, which a SimGrid file of unlike hosts would make slow.
class NodeGroups {
 public:
  explicit NodeGroups(const Platform& platform) : groups_{platform.nodes} {
    NodeId end = 0;
    for (const NodeGroup& group : groups_) {
      ends_.push_back(end += group.count);
    }
  }

  const NodeGroup& operator[](NodeId node) const {
    return groups_[std::ranges::upper_bound(ends_, node) - ends_.begin()];
  }

 private:
  const std::vector<NodeGroup>& groups_;
  std::vector<NodeId> ends_;
};

}  // namespace gapsim
