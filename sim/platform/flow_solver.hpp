#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/platform/platform.hpp"

namespace gapsim {

/// Shares the links of find_route among flows, by SimGrid's max-min solver. It adds no latency: a
/// lone flow takes size * max(fastest, route.slowest). Its time starts at zero.
class FlowSolver {
 public:
  struct Finished {
    std::uint32_t flow;
    Duration time;
  };

  virtual ~FlowSolver() = default;

  /// Starts a flow at the solver's current time. If `from` is `to`, it uses the node's memory
  /// channel. `fastest` caps its rate, unless zero.
  virtual void start(std::uint32_t flow, NodeId from, NodeId to, Bytes size,
                     TimePerByte fastest) = 0;
  /// Runs to the end of the next flow if that is no later than `until`, and otherwise to `until`,
  /// which may be Duration::max().
  virtual std::optional<Finished> advance(Duration until) = 0;
};

std::unique_ptr<FlowSolver> make_flow_solver(const Platform& platform);

}  // namespace gapsim
