#pragma once

#include <memory>
#include <optional>

#include "sim/base/pool.hpp"
#include "sim/network/paths.hpp"

namespace gapsim {

/// Data that has begun to leave its interface.
struct Flow {
  PoolId id = no_id;
  NodeId from = 0;
  NodeId to = 0;
  Bytes load{};
  Duration start{};
  Duration alone_end{};  ///< When it would end with the links to itself.
};

struct FlowEnd {
  PoolId id = no_id;  ///< no_id: none ended.
  Duration time{};
};

/// Decides how flows that meet on links slow each other. Time only moves forward.
class Sharing {
 public:
  virtual ~Sharing() = default;

  /// Returns the flow's end if no later flow can change it; otherwise advance() reports it.
  virtual std::optional<Duration> start(const Flow& flow) = 0;
  /// Runs to the next end of a flow, but not past `until`.
  virtual FlowEnd advance(Duration until) = 0;
};

std::unique_ptr<Sharing> share_by_link(Paths& paths, NodeId nodes);
std::unique_ptr<Sharing> share_by_simgrid(const Paths& paths);

}  // namespace gapsim
