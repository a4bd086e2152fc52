// SimGrid's fat tree, routed by destination modulo k. A switch of level i + 1 has down[i] children,
// each of which has up[i] parents and cables[i] cables to each.
//
// SimGrid's time to build a tree grows with the square of its size. But the subtrees under the top
// level, the pods, are all alike, and routes repeat from pod to pod. So SimGrid builds only enough
// pods to hold every different route, and each route is moved to the pods that it really joins.

#include <fmt/core.h>

#include <algorithm>

#include "sim/platform/topologies/zone_topology.hpp"

namespace gapsim {
namespace {

struct Shape {
  Counts down;
  Counts up;
  Counts cables;

  /// How many nodes (at level 0) or switches one pod has at a level below the top.
  [[nodiscard]] double members_per_pod(std::size_t level) const {
    double members = 1;
    for (std::size_t i = 0; i + 1 < down.size(); ++i) {
      members *= i < level ? up[i] : down[i];
    }
    return members;
  }

  [[nodiscard]] double links_per_pod(std::size_t level) const {
    return 2 * members_per_pod(level) * up[level] * cables[level];
  }

  /// After how many pods the routes repeat.
  [[nodiscard]] std::uint64_t pod_period() const {
    const std::uint64_t period = fat_tree_period(up, cables);
    return period / std::gcd(period, static_cast<std::uint64_t>(members_per_pod(0)));
  }

  [[nodiscard]] unsigned pods_built() const {
    // Which of several parallel cables SimGrid takes downward depends on the number of pods.
    constexpr double quick_to_build = 4096;
    const bool parallel = product(cables) > cables.back();
    return parallel && product(down) <= quick_to_build
               ? down.back()
               : static_cast<unsigned>(std::min<std::uint64_t>(down.back(), 2 * pod_period()));
  }
};

class FatTree final : public ZoneTopology {
 public:
  FatTree(const TopologySection& section, const Shape& shape)
      : ZoneTopology{section},
        shape_{shape},
        pods_built_{shape.pods_built()},
        nodes_per_pod_{static_cast<NodeId>(shape.members_per_pod(0))} {
    LinkId earlier = 0;
    for (std::size_t level = 0; level < shape.down.size(); ++level) {
      const auto links = static_cast<LinkId>(shape.links_per_pod(level));
      levels_.push_back({links, earlier * pods_built_, earlier * shape.down.back()});
      earlier += links;
    }
  }

  [[nodiscard]] std::string link_name(LinkId link) const override {
    const auto level = static_cast<std::size_t>(
        std::ranges::upper_bound(levels_, link, {}, &Level::first) - levels_.begin() - 1);
    const LinkId cable = (link - levels_[level].first) / 2;
    const LinkId ports = shape_.up[level] * shape_.cables[level];
    return fmt::format("{} {}{} {}", level == 0 ? "node" : fmt::format("level {} switch", level),
                       cable / ports, ports == 1 ? "" : fmt::format(" uplink {}", cable % ports),
                       link % 2 == 0 ? "out" : "in");
  }

 private:
  /// The links from one level to the next. They are numbered level by level, and pod by pod.
  struct Level {
    LinkId per_pod;
    LinkId first_built;
    LinkId first;
  };

  [[nodiscard]] const Zone& build_zone() const override {
    Counts down = shape_.down;
    down.back() = pods_built_;
    return simgrid_module().fat_tree(down, shape_.up, shape_.cables);
  }

  void find_links(NodeId from, NodeId to, std::vector<ZoneLink>& links) const override {
    if (pods_built_ == shape_.down.back()) {
      zone().find_route(from, to, links);
      return;
    }
    const auto source_pod = static_cast<LinkId>(from / nodes_per_pod_);
    const auto target_pod = static_cast<LinkId>(to / nodes_per_pod_);
    const auto half = static_cast<NodeId>(pods_built_ / 2) * nodes_per_pod_;
    zone().find_route(from % half, to % half + (source_pod == target_pod ? 0 : half), links);
    for (std::size_t i = 0; i < links.size(); ++i) {
      const bool climbing = i < links.size() / 2;
      const Level& level = levels_[climbing ? i : links.size() - 1 - i];
      links[i].index = level.first + (climbing ? source_pod : target_pod) * level.per_pod +
                       (links[i].index - level.first_built) % level.per_pod;
    }
  }

  Shape shape_;
  unsigned pods_built_;
  NodeId nodes_per_pod_;
  std::vector<Level> levels_;
};

void check_size(const TopologySection& section, const Shape& shape) {
  double links_per_pod = 0;
  for (std::size_t level = 0; level < shape.down.size(); ++level) {
    links_per_pod += shape.links_per_pod(level);
  }
  // First what bounds the period, which could otherwise overflow.
  check_zone_size(section, product(shape.down),
                  std::max(links_per_pod, product(shape.up) * product(shape.cables)));
  const double pods = shape.pods_built();
  check_zone_size(section, product(shape.down), pods * links_per_pod);
  // SimGrid compares each member of a level with each of the next, five million pairs a second.
  double comparisons = 0;
  for (std::size_t level = 0; level < shape.down.size(); ++level) {
    const bool last = level + 1 == shape.down.size();
    comparisons += pods * shape.members_per_pod(level) *
                   (last ? product(shape.up) : pods * shape.members_per_pod(level + 1));
  }
  if (comparisons > 3e8 || links_per_pod * shape.down.back() > 1e9) {
    section.field.refuse("would take SimGrid over a minute to build, or has over 1e9 links",
                         "use fewer switches; in 'down', a larger last number is the cheapest");
  }
}

}  // namespace

Wiring read_fat_tree(const TopologySection& section) {
  section.field.allow_keys({"kind", "down", "up", "cables", "bandwidth", "latency"});
  Shape shape{section.counts("down", "[32, 32]"), section.counts("up", "[1, 16]")};
  shape.cables = section.field.find("cables") == nullptr ? Counts(shape.down.size(), 1)
                                                         : section.counts("cables", "[1, 2]");
  for (const auto& [key, counts] : {std::pair{"up", shape.up}, {"cables", shape.cables}}) {
    if (counts.size() != shape.down.size()) {
      section.field.find(key)->refuse(
          fmt::format("has {} levels, and 'down' has {}", counts.size(), shape.down.size()),
          "give one number for each level, from the nodes upward");
    }
  }
  check_size(section, shape);
  return {std::make_shared<FatTree>(section, shape)};
}

}  // namespace gapsim
