#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sim/platform/field.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim {

/// The `topology:` section, with what its readers need from the rest of the platform.
struct TopologySection {
  const Field& field;
  NodeId nodes = 0;  ///< Zero if the platform does not say.
  TimePerByte wire_rate;
  std::filesystem::path directory;  ///< Of the platform's file.

  /// `bandwidth`: that of each link, by default the network's.
  [[nodiscard]] TimePerByte link_rate() const;
  /// `latency`: that of each link, by default zero.
  [[nodiscard]] Duration link_latency() const;
  /// A list of positive counts.
  [[nodiscard]] std::vector<unsigned> counts(std::string_view key, std::string_view example) const;
  /// Refuses a topology with room for fewer nodes than the platform has.
  void require_room(std::int64_t room) const;
};

struct Wiring {
  std::shared_ptr<const Topology> topology;
  std::vector<NodeGroup> hosts;  ///< If the topology also describes the nodes.
  std::string yaml;              ///< If the section must be written back otherwise than it stood.
  std::vector<LinkPower> link_power;
};

Wiring read_topology(const TopologySection& section);

}  // namespace gapsim
