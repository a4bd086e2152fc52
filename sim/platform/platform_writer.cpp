#include <fmt/format.h>

#include <algorithm>

#include "sim/platform/collective_rules_yaml.hpp"
#include "sim/platform/noise_yaml.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/platform/power_yaml.hpp"
#include "sim/platform/transport_yaml.hpp"

namespace gapsim {
namespace {

/// The flop rate of a node of speed 1x.
FlopRate recorded_speed(const NodeGroup& group) {
  return {group.flop_rate.per_second / group.relative_speed};
}

std::string write_group(const NodeGroup& group, bool in_flops, int digits) {
  std::string text = fmt::format("{{count: {}, cores: {}", group.count, group.cores);
  if (in_flops) {
    text += ", speed: " + spell(group.flop_rate, digits);
  } else if (group.relative_speed != 1) {
    text += digits < all_digits ? fmt::format(", speed: {:.{}g}x", group.relative_speed, digits)
                                : fmt::format(", speed: {}x", group.relative_speed);
  }
  if (!group.names.empty()) {
    std::vector<std::string> names(group.names.size());
    std::ranges::transform(group.names, names.begin(), yaml_scalar);
    text += fmt::format(", names: [{}]", fmt::join(names, ", "));
  }
  return text + (group.power ? ", power: " + write_power(*group.power, digits) : "") + "}";
}

std::string write_nodes(const std::vector<NodeGroup>& groups, int digits) {
  if (groups.empty()) {
    return "";
  }
  const FlopRate recorded = recorded_speed(groups.front());
  const bool in_flops = recorded != FlopRate{};
  std::string text = "nodes:";
  for (const NodeGroup& group : groups) {
    text += (groups.size() == 1 ? " " : "\n  - ") + write_group(group, in_flops, digits);
  }
  return text + (in_flops ? "\nrecorded_speed: " + spell(recorded, digits) : "") + "\n";
}

std::string write_within_node(const Platform& platform, int digits) {
  std::string text;
  if (platform.within_node != platform.between_nodes) {
    text = write_transport(platform.within_node, platform.between_nodes, digits);
  }
  if (platform.memory_rate.picoseconds > 0) {
    text.insert(0, "  memory_bandwidth: " + spell_bandwidth(platform.memory_rate, digits) + "\n");
  }
  return text.empty() ? "" : "within_node:\n" + text;
}

std::string write_storage(const Storage& storage, int digits) {
  const std::string read = spell_bandwidth(storage.read_rate, digits);
  const std::string write = spell_bandwidth(storage.write_rate, digits);
  return fmt::format("storage: {{latency: {}, {}}}\n", spell(storage.latency, digits),
                     read == write ? "bandwidth: " + read
                                   : "read_bandwidth: " + read + ", write_bandwidth: " + write);
}

}  // namespace

std::string to_yaml(const Platform& platform, int digits) {
  std::string text = write_nodes(platform.nodes, digits);
  text += "network:\n" + write_transport(platform.between_nodes, {}, digits);
  text += write_within_node(platform, digits);
  if (!platform.topology_yaml.empty()) {
    text += "topology: " + platform.topology_yaml + "\n";
  }
  if (platform.reduction_rate.picoseconds > 0) {
    text += "reduction: " + spell_time_per_byte(platform.reduction_rate, digits) + "\n";
  }
  if (platform.self_copy_rate.picoseconds > 0) {
    text += "self_copy: " + spell_time_per_byte(platform.self_copy_rate, digits) + "\n";
  }
  if (platform.storage) {
    text += write_storage(*platform.storage, digits);
  }
  if (platform.link_power.transfer > 0) {
    text += "power: {link: " + spell_watts(platform.link_power.transfer, digits) + "}\n";
  }
  text += write_noise(platform.noise, digits);
  return text + write_collective_rules(platform.collectives);
}

}  // namespace gapsim
