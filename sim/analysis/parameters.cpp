#include "sim/analysis/parameters.hpp"

#include <algorithm>

#include "sim/platform/platform_file.hpp"

namespace gapsim {
namespace {

void raise_segment(Segment& segment, Parameter parameter, double amount) {
  const Duration time = from_seconds(amount);
  if (parameter == Parameter::latency) {
    segment.latency.fixed += time;
  } else if (parameter == Parameter::overhead) {
    segment.send_overhead.fixed += time;
    segment.isend_overhead.fixed += time;
    segment.receive_overhead.fixed += time;
  } else if (parameter == Parameter::gap) {
    segment.gap += time;
  } else {
    segment.gap_per_byte.picoseconds += 1e12 * amount;
  }
}

/// Links are as fast as the network unless the topology says otherwise.
void rebuild_links(Platform& platform) {
  const Platform wiring{.nodes = {{.count = platform.node_count()}},
                        .between_nodes = platform.between_nodes,
                        .within_node = platform.between_nodes,
                        .topology_yaml = platform.topology_yaml};
  platform.topology = parse_platform(to_yaml(wiring), {}, platform.source).topology;
}

}  // namespace

double small_step(const Platform& platform, Parameter parameter) {
  constexpr double share = 0.01;
  if (parameter == Parameter::computation) {
    return share;
  }
  const Transport& network = platform.between_nodes;
  if (parameter == Parameter::gap_per_byte) {
    return 1e-12 * share * std::max(network.wire_rate().picoseconds, 1.0);
  }
  // Of a whole message, since the parameter itself may be zero.
  return to_seconds(std::max<Duration>(network.one_way_time(0_B) / 100, 1ns));
}

Platform raised(Platform platform, Parameter parameter, double amount) {
  if (parameter == Parameter::computation) {
    for (NodeGroup& group : platform.nodes) {
      group.relative_speed /= 1 + amount;
      group.flop_rate.per_second /= 1 + amount;
    }
    platform.reduction_rate.picoseconds *= 1 + amount;
    platform.self_copy_rate.picoseconds *= 1 + amount;
    return platform;
  }
  const bool inherited = platform.within_node.segments == platform.between_nodes.segments;
  for (Segment& segment : platform.between_nodes.segments) {
    raise_segment(segment, parameter, amount);
  }
  if (inherited) {
    platform.within_node.segments = platform.between_nodes.segments;
  }
  if (parameter == Parameter::gap_per_byte && !platform.topology_yaml.empty()) {
    rebuild_links(platform);
  }
  return platform;
}

Platform with_ideal_network(Platform platform) {
  platform.between_nodes.segments.assign(1, {});
  platform.within_node.segments.assign(1, {});
  platform.memory_rate = {};
  platform.topology = nullptr;
  return platform;
}

}  // namespace gapsim
