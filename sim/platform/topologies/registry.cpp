#include "sim/platform/topologies/registry.hpp"

#include <fmt/core.h>

#include "sim/base/text.hpp"

namespace gapsim {

// One line for each kind: its name in a platform, and its reader, defined in a file of its own.
#define GAPSIM_TOPOLOGIES(KIND)     \
  KIND("star", read_star)           \
  KIND("switches", read_switches)   \
  KIND("fat-tree", read_fat_tree)   \
  KIND("torus", read_torus)         \
  KIND("dragonfly", read_dragonfly) \
  KIND("simgrid", read_simgrid_xml)

#define GAPSIM_DECLARE(name, reader) Wiring reader(const TopologySection&);
#define GAPSIM_NAME(name, reader) name,
#define GAPSIM_READER(name, reader) reader,

GAPSIM_TOPOLOGIES(GAPSIM_DECLARE)

Wiring read_topology(const TopologySection& section) {
  const std::vector<std::string_view> names{GAPSIM_TOPOLOGIES(GAPSIM_NAME)};
  const std::vector readers{GAPSIM_TOPOLOGIES(GAPSIM_READER)};
  if (section.field.is_scalar() && !section.field.scalar.empty()) {
    const std::string_view name = names[section.field.choice(names)];
    section.field.refuse("must hold keys and values", fmt::format("write '{{kind: {}}}'", name));
  }
  const Field* kind = section.field.find("kind");
  return readers[kind == nullptr ? 0 : kind->choice(names)](section);
}

TimePerByte TopologySection::link_rate() const {
  const Field* bandwidth = field.find("bandwidth");
  return bandwidth == nullptr ? wire_rate : parse_bandwidth(bandwidth->typed());
}

Duration TopologySection::link_latency() const {
  const Field* latency = field.find("latency");
  return latency == nullptr ? 0s : parse_duration(latency->typed());
}

std::vector<unsigned> TopologySection::counts(std::string_view key,
                                              std::string_view example) const {
  const Field& list = field.at(key, example);
  constexpr std::size_t longest = 16;
  if (list.items().empty() || list.items().size() > longest) {
    list.refuse(fmt::format("must list 1 to {} numbers", longest),
                fmt::format("write it as in '{}: {}'", key, example));
  }
  std::vector<unsigned> numbers;
  for (const Field& item : list.items()) {
    numbers.push_back(static_cast<unsigned>(parse_integer(item.typed(), 1, max_nodes)));
  }
  return numbers;
}

void TopologySection::require_room(std::int64_t room) const {
  if (room < nodes) {
    field.refuse(fmt::format("has room for {}, and the platform has {}", counted(room, "node"),
                             with_commas(nodes)),
                 "enlarge the topology, or lower nodes.count");
  }
}

}  // namespace gapsim
