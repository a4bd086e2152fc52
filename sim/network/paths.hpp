#pragma once

#include <array>

#include "sim/network/route_cache.hpp"
#include "sim/platform/platform.hpp"

namespace gapsim {

/// Simulated time ends here, at 53 days, which leaves room to add two times without overflow.
constexpr Duration horizon{std::int64_t{1} << 62};

[[noreturn]] void throw_beyond_horizon(const Platform& platform);

/// What a message costs between two nodes when nothing else is in its way.
struct PathCost : MessageCost {
  /// The bytes that it puts on shared links. A size that was measured to beat the wire's speed
  /// counts for less, so that links never slow a lone message.
  Bytes load{};
  Duration burst{};        ///< Its medium's.
  Duration head_start{};   ///< How far the CPU may run ahead of the interface.
  bool is_inline = false;  ///< As its Transport says.

  /// From its last byte leaving to its arrival.
  [[nodiscard]] Duration flight() const { return send_overhead + latency; }
};

/// A Transport, with what a replay derives from it.
struct Medium {
  const Transport* transport = nullptr;
  Duration burst{};         ///< The transport's burst, as wire time.
  Duration buffer{};        ///< Its send buffer, as wire time.
  TimePerByte shared_rate;  ///< Of a link that all its routes cross.
};

/// The costs and routes between nodes, remembered: programs repeat their sizes and peers.
class Paths {
 public:
  explicit Paths(const Platform& platform);

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const Medium& medium(NodeId from, NodeId to) const {
    return media_[static_cast<std::size_t>(from == to)];
  }

  /// Valid until the next call.
  const PathCost& cost(NodeId from, NodeId to, Bytes size) {
    Known& known = recent_[2 * (count(size) * 0x9e3779b97f4a7c15 >> 57U) + (from == to ? 1 : 0)];
    if (known.size != size) [[unlikely]] {
      work_out(medium(from, to), size, known);
    }
    return transparent_ || from == to ? known.cost : along_route(from, to, known.cost);
  }

  [[nodiscard]] Duration self_copy(Bytes size) const;

  /// Needs a topology and two different nodes. Valid until the next call.
  RouteCache::Known route(NodeId from, NodeId to) {
    return routes_.find(*platform_.topology, from, to);
  }

 private:
  struct alignas(128) Known {
    Bytes size = unlimited_bytes;
    PathCost cost;
  };

  void work_out(const Medium& medium, Bytes size, Known& known) const;
  const PathCost& along_route(NodeId from, NodeId to, const PathCost& nearest);
  void limit_to(TimePerByte rate, PathCost& cost) const;

  const Platform& platform_;
  bool transparent_;
  std::array<Medium, 2> media_;
  PathCost routed_;
  RouteCache routes_;
  std::array<Known, 256> recent_;
};

}  // namespace gapsim
