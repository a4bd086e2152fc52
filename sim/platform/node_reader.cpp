#include "sim/platform/node_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "sim/base/text.hpp"

namespace gapsim {
namespace {

constexpr std::int64_t max_names = 1 << 20;

std::span<const Field> groups_of(const Field& root) {
  const Field* section = root.find("nodes");
  return section == nullptr ? std::span<const Field>{} : section->items();
}

/// Appends a name, or those of a pattern in Slurm's form, such as "cn[01-16,20]".
void add_names(const Field& field, std::vector<std::string>& names) {
  const std::string_view text = field.text();
  const std::size_t open = text.find('[');
  const std::size_t close = text.find(']', open);
  if (close == std::string_view::npos) {
    names.emplace_back(text);
    return;
  }
  const auto number = [&](std::string_view digits, std::int64_t least) {
    return parse_integer({digits, field.path, field.where}, least, 999'999'999);
  };
  for (std::size_t start = open + 1, end = 0; start <= close; start = end + 1) {
    end = text.find_first_of(",]", start);
    const std::string_view range = text.substr(start, end - start);
    const std::string_view low = range.substr(0, range.find('-'));
    const std::int64_t first = number(low, 0);
    const std::int64_t last = low == range ? first : number(range.substr(low.size() + 1), first);
    if (last - first + std::ssize(names) >= max_names || text.size() > 255) {
      field.refuse(
          fmt::format("goes past the limit of {} names or 255 characters", with_commas(max_names)),
          "leave the names out: nodes are then called node-0, node-1 and so on");
    }
    for (std::int64_t n = first; n <= last; ++n) {
      names.push_back(
          fmt::format("{}{:0{}}{}", text.substr(0, open), n, low.size(), text.substr(close + 1)));
    }
  }
}

std::vector<std::string> read_names(const Field& group) {
  std::vector<std::string> names;
  if (const Field* list = group.find("names")) {
    for (const Field& item : list->items()) {
      add_names(item, names);
    }
  }
  return names;
}

/// Zero if the group has neither a count nor names.
NodeId read_count(const Field& group) {
  group.allow_keys({"count", "cores", "speed", "names", "power"});
  const Field* count = group.find("count");
  return static_cast<NodeId>(count == nullptr ? std::ssize(read_names(group))
                                              : parse_integer(count->typed(), 1, max_nodes));
}

bool is_relative(const Field& speed) {
  return speed.text().find_first_of("fF") == std::string::npos;
}

/// The flop rate of the machine that recorded the trace.
FlopRate recorded_speed(const Field& root, const Field& as_written,
                        const std::vector<NodeGroup>& hosts) {
  if (const Field* stated = root.find("recorded_speed")) {
    return parse_flop_rate(stated->typed());
  }
  std::vector<FlopRate> rates;
  for (const Field& group : groups_of(as_written)) {
    if (const Field* speed = group.find("speed"); speed != nullptr && !is_relative(*speed)) {
      rates.push_back(parse_flop_rate(speed->typed()));
    }
  }
  if (rates.empty() && !hosts.empty()) {
    return std::ranges::max_element(hosts, {}, &NodeGroup::flop_rate)->flop_rate;
  }
  return rates.empty() ? FlopRate{} : std::ranges::max(rates);
}

void read_cores_and_speed(const Field& field, FlopRate recorded, NodeGroup& group) {
  if (const Field* cores = field.find("cores")) {
    group.cores = static_cast<std::int32_t>(parse_integer(cores->typed(), 1, max_cores));
  }
  const Field* speed = field.find("speed");
  if (speed == nullptr) {
    return;
  }
  if (!is_relative(*speed)) {
    group.flop_rate = parse_flop_rate(speed->typed());
    group.relative_speed = group.flop_rate.per_second / recorded.per_second;
  } else if (speed->text().ends_with('x') || speed->text().ends_with("\u00d7")) {
    group.relative_speed = parse_factor(speed->typed());
    group.flop_rate = {group.relative_speed * recorded.per_second};
  } else {
    speed->refuse(fmt::format("'{}' has no unit of speed", printable(speed->text())),
                  "write '2x' for twice as fast as the recording machine, or '2Gflop/s'");
  }
}

NodeGroup read_group(const Field& field, FlopRate recorded) {
  NodeGroup group{.count = read_count(field), .flop_rate = recorded, .names = read_names(field)};
  if (group.count == 0) {
    field.refuse("lacks 'count'", "add it, as in 'count: 16'");
  }
  if (std::ssize(group.names) > group.count) {
    if (!field.find("count")->from_option) {
      field.refuse(fmt::format("has {} for {}", counted(group.names.size(), "name"),
                               counted(group.count, "node")),
                   "raise the count, or remove some names");
    }
    group.names.resize(group.count);
  }
  read_cores_and_speed(field, recorded, group);
  return group;
}

void refuse_repeated_names(const Field& section, const std::vector<NodeGroup>& groups) {
  std::unordered_set<std::string_view> seen;
  for (const NodeGroup& group : groups) {
    for (const std::string& name : group.names) {
      if (!seen.insert(name).second) {
        section.refuse(fmt::format("has two nodes named '{}'", printable(name)), "rename one");
      }
    }
  }
}

/// One option that sets the count of every group is unlikely to be meant.
void refuse_shared_count(std::span<const Field> groups) {
  const Field* first = groups.front().find("count");
  const Field* last = groups.back().find("count");
  if (first != last && first != nullptr && last != nullptr && first->from_option &&
      !groups.front().from_option && first->where.source == last->where.source) {
    throw InputError{first->where,
                     fmt::format("the platform has {} of nodes", counted(groups.size(), "group")),
                     "name one, as in --set nodes.0.count=" + printable(first->text())};
  }
}

/// Keeps the first `count` hosts, with the cores and speed that the section gives.
void adjust_hosts(const Field& section, FlopRate recorded, std::vector<NodeGroup>& hosts) {
  NodeId left = read_count(section) == 0 ? max_nodes : read_count(section);
  for (NodeGroup& group : hosts) {
    group.count = std::min(group.count, left);
    group.names.resize(group.count);
    left -= group.count;
    read_cores_and_speed(section, recorded, group);
  }
  std::erase_if(hosts, [](const NodeGroup& group) { return group.count == 0; });
}

}  // namespace

NodeId stated_node_count(const Field& root) {
  NodeId total = 0;
  for (const Field& group : groups_of(root)) {
    total += read_count(group);
    if (total > max_nodes) {
      group.refuse(fmt::format("goes past the limit of {} nodes in all", with_commas(max_nodes)),
                   "lower the counts");
    }
  }
  return total;
}

std::vector<NodeGroup> read_nodes(const Field& root, const Field& as_written,
                                  std::vector<NodeGroup> hosts) {
  stated_node_count(root);
  const FlopRate recorded = recorded_speed(root, as_written, hosts);
  const Field* stated = root.find("nodes");
  if (!hosts.empty() &&
      (stated == nullptr || (!stated->is_list() && stated->find("names") == nullptr))) {
    for (NodeGroup& group : hosts) {
      group.relative_speed = group.flop_rate.per_second / recorded.per_second;
    }
    if (stated != nullptr) {
      adjust_hosts(*stated, recorded, hosts);
    }
    return hosts;
  }
  const Field& section = root.at("nodes", "{count: 16, cores: 1}");
  if (section.items().empty()) {
    section.refuse("is an empty list", "add a group, as in '- {count: 16, cores: 1}'");
  }
  refuse_shared_count(section.items());
  std::vector<NodeGroup> groups;
  for (const Field& field : section.items()) {
    groups.push_back(read_group(field, recorded));
  }
  refuse_repeated_names(section, groups);
  return groups;
}

Location nodes_location(const Field& root) {
  for (const Field& group : groups_of(root)) {
    for (const Field& entry : group.entries()) {
      if (entry.from_option && entry.key != "speed") {
        return entry.where;
      }
    }
  }
  const Field* section = root.find("nodes");
  return (section == nullptr ? root.find("topology") : section)->where;
}

}  // namespace gapsim
