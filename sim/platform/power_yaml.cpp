#include "sim/platform/power_yaml.hpp"

#include <fmt/core.h>

namespace gapsim {
namespace {

void read_watts(const Field& section, std::string_view key, double& watts) {
  if (const Field* field = section.find(key)) {
    watts = parse_watts(field->typed());
  }
}

void read_node_power(const Field& section, NodeGroup& group) {
  NodePower& power = group.power ? *group.power : group.power.emplace();
  read_watts(section, "base", power.base);
  read_watts(section, "wake", power.wake);
  read_watts(section, "compute", power.compute);
  read_watts(section, "poll", power.poll);
  read_watts(section, "copy", power.copy);
}

}  // namespace

void read_power(const Field& root, Platform& platform) {
  if (const Field* section = root.find("power")) {
    section->allow_keys({"base", "wake", "compute", "poll", "copy", "link"});
    read_watts(*section, "link", platform.link_power.transfer);
    for (NodeGroup& group : platform.nodes) {
      read_node_power(*section, group);
    }
  }
  const Field* nodes = root.find("nodes");
  for (std::size_t index = 0; nodes != nullptr && index < platform.nodes.size(); ++index) {
    if (const Field* own = nodes->items()[nodes->is_list() ? index : 0].find("power")) {
      own->allow_keys({"base", "wake", "compute", "poll", "copy"});
      read_node_power(*own, platform.nodes[index]);
    }
  }
}

std::string write_power(const NodePower& power, int digits) {
  const auto watts = [digits](double value) { return spell_watts(value, digits); };
  return fmt::format("{{base: {}{}, compute: {}, poll: {}, copy: {}}}", watts(power.base),
                     power.wake == 0 ? "" : ", wake: " + watts(power.wake), watts(power.compute),
                     watts(power.poll), watts(power.copy));
}

}  // namespace gapsim
