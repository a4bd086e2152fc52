#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

using NodeId = std::int32_t;
using LinkId = std::uint32_t;

/// On a star, these are all the links.
constexpr LinkId link_out_of(NodeId node) { return 2 * static_cast<LinkId>(node); }
constexpr LinkId link_into(NodeId node) { return link_out_of(node) + 1; }

/// A link that messages share. Each direction of a full-duplex cable is a link of its own.
struct Hop {
  LinkId link = 0;  ///< Dense from 0.
  TimePerByte rate;
};

struct Route {
  std::vector<Hop> hops;     ///< The shared links, the nodes' interfaces among them.
  TimePerByte slowest;       ///< Of all its links, shared or not.
  Duration extra_latency{};  ///< What the route adds to L, which covers the nearest two nodes.
};

/// The links between nodes. Safe to share between threads.
class Topology {
 public:
  virtual ~Topology() = default;

  /// Overwrites `route`. The nodes differ. Throws InputError if they are not connected.
  virtual void find_route(NodeId from, NodeId to, Route& route) const = 0;
  /// Whether no route adds latency or is slower than `rate`, so that a lone message needs no
  /// route. Cheap: it never loads SimGrid.
  [[nodiscard]] virtual bool is_transparent(TimePerByte rate) const = 0;
  [[nodiscard]] virtual std::string link_name(LinkId link) const = 0;
};

}  // namespace gapsim
