#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

#include "sim/base/files.hpp"
#include "sim/platform/collective_rules_yaml.hpp"
#include "sim/platform/node_reader.hpp"
#include "sim/platform/noise_yaml.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/platform/power_yaml.hpp"
#include "sim/platform/topologies/registry.hpp"
#include "sim/platform/transport_yaml.hpp"
#include "sim/platform/yaml_reader.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;

void check_sections(const Field& root) {
  if (!root.is_map()) {
    root.refuse(root.is_scalar() && root.scalar.empty() ? "is empty" : "is not a platform",
                "write one with 'gapsim calibrate', or start from these two lines:\n"
                "    nodes: {count: 16, cores: 1}\n"
                "    network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}");
  }
  const Field* version = root.find("version");
  if (version != nullptr && parse_integer(version->typed(), 1, 1'000'000) != format_version) {
    version->refuse(
        fmt::format("is {}, and this gapsim reads version {}", version->text(), format_version),
        "open the platform with a newer gapsim");
  }
  root.allow_keys({"nodes", "network", "within_node", "topology", "collectives", "reduction",
                   "self_copy", "storage", "recorded_speed", "power", "noise", "calibration",
                   "definitions", "version"});
}

Storage read_storage(const Field& section) {
  section.allow_keys({"latency", "bandwidth", "read_bandwidth", "write_bandwidth"});
  const auto rate = [&](std::string_view direction) {
    const Field* own = section.find(direction);
    const Field* both = section.find("bandwidth");
    const bool replaced =
        own != nullptr && both != nullptr && both->from_option && !own->from_option;
    return parse_bandwidth(
        (own == nullptr || replaced ? section.at("bandwidth", "2GB/s") : *own).typed());
  };
  const Field* latency = section.find("latency");
  return {latency == nullptr ? 0s : parse_duration(latency->typed()), rate("read_bandwidth"),
          rate("write_bandwidth")};
}

/// "0.25ns/B" or "4GB/s".
TimePerByte read_rate(const Field& field) {
  const std::string& text = field.text();
  const bool bandwidth = text.ends_with('s') || text == "unlimited";
  return bandwidth ? parse_bandwidth(field.typed()) : parse_time_per_byte(field.typed());
}

void read_transports(const Field& root, Platform& platform) {
  platform.between_nodes =
      read_network(root.at("network", "{L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B}"));
  platform.within_node = platform.between_nodes;
  if (const Field* section = root.find("within_node")) {
    platform.within_node = read_within_node(*section, platform.between_nodes);
    if (const Field* memory = section->find("memory_bandwidth")) {
      platform.memory_rate = parse_bandwidth(memory->typed());
    }
  }
}

/// An option that changes the kind of topology leaves the old kind's shape behind.
void drop_replaced_shape(Field& root, const Field& as_written) {
  const auto kind_in = [](const Field& platform) {
    const Field* section = platform.find("topology");
    const Field* kind = section == nullptr || !section->is_map() ? nullptr : section->find("kind");
    return kind == nullptr ? "" : kind->scalar;
  };
  if (kind_in(root) != kind_in(as_written)) {
    std::erase_if(std::ranges::find(root.children, "topology", &Field::key)->children,
                  [](const Field& entry) {
                    return !entry.from_option && entry.key != "bandwidth" && entry.key != "latency";
                  });
  }
}

void read_machine(const Field& root, const Field& as_written, Platform& platform) {
  Wiring wiring;
  if (const Field* section = root.find("topology")) {
    wiring = read_topology({*section, stated_node_count(root), platform.between_nodes.wire_rate(),
                            fs::path{platform.source}.parent_path()});
    platform.topology = wiring.topology;
    platform.topology_yaml = wiring.yaml.empty() ? section->to_flow() : wiring.yaml;
    platform.own_link_power = wiring.link_power;
  }
  platform.nodes = read_nodes(root, as_written, wiring.hosts);
  platform.nodes_location = nodes_location(root);
}

Platform read_platform(const Field& as_written, const std::vector<std::string>& overrides) {
  check_sections(as_written);
  Field root = as_written;
  for (const std::string& assignment : overrides) {
    expand_preset_name(root);
    apply_override(root, assignment);
  }
  check_sections(root);
  drop_replaced_shape(root, as_written);
  Platform platform{.source = root.where.source};
  read_transports(root, platform);
  if (const Field* field = root.find("reduction")) {
    platform.reduction_rate = read_rate(*field);
  }
  if (const Field* field = root.find("self_copy")) {
    platform.self_copy_rate = read_rate(*field);
  }
  if (const Field* section = root.find("storage")) {
    platform.storage = read_storage(*section);
  }
  if (const Field* section = root.find("collectives")) {
    platform.collectives = read_collective_rules(*section);
  }
  if (const Field* section = root.find("noise")) {
    platform.noise = read_noise(*section);
  }
  read_machine(root, as_written, platform);
  read_power(root, platform);
  return platform;
}

/// SimGrid's files describe links, but not the costs of MPI.
Platform load_bare_xml(const fs::path& file, const std::vector<std::string>& overrides) {
  const std::string topology =
      fmt::format("topology: {{kind: simgrid, file: {}}}", yaml_scalar(file.filename().string()));
  const auto sets_network = [](const std::string& option) { return option.starts_with("network"); };
  if (std::ranges::none_of(overrides, sets_network)) {
    throw InputError{
        {file.string()},
        "a SimGrid platform gives nodes and links, but no LogGP values",
        fmt::format("add --set network.L=2.5us --set network.o=1.5us --set network.g=1us --set "
                    "network.bandwidth=10GB/s,\n       or name a YAML file beside it that holds:\n"
                    "    {}\n    network: {{L: 2.5us, o: 1.5us, g: 1us, bandwidth: 10GB/s}}",
                    topology)};
  }
  Field root = parse_yaml(topology, file.string());
  root.children.front().where.line = 0;
  return read_platform(root, overrides);
}

}  // namespace

Platform parse_platform(std::string_view text, const std::vector<std::string>& overrides,
                        const std::string& source) {
  return read_platform(parse_yaml(text, source), overrides);
}

Platform load_platform(const fs::path& file, const std::vector<std::string>& overrides) {
  std::error_code unreadable;
  if (strcasecmp(file.extension().c_str(), ".xml") == 0 && fs::exists(file, unreadable)) {
    return load_bare_xml(file, overrides);
  }
  if (const auto size = fs::file_size(file, unreadable); !unreadable) {
    check_yaml_size(size, file.string());
  }
  return parse_platform(read_text(file, "platform"), overrides, file.string());
}

}  // namespace gapsim
