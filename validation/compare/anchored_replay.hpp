#pragma once

#include "sim/engine/scenario.hpp"
#include "validation/compare/measured_calls.hpp"

namespace gapsim::validation {

/// Watches a replay in which every call is held back to its measured start.
class Judge {
 public:
  virtual ~Judge() = default;

  /// Before the call that completes it, which is `receiving`. `sent` is the measured start of the
  /// call that sent it, or for traffic inside a collective the time that the model gives.
  virtual void on_message(const MessageEvent& /*message*/, Duration /*sent*/,
                          const MeasuredCall& /*receiving*/) {}
  /// `excess` is how much longer the call took than the model allows from where it and its
  /// partners really began. No earlier error is part of it.
  virtual void on_call(Rank rank, const MeasuredCall& call, Duration excess) = 0;
};

struct AnchorOptions {
  NetworkModel network = NetworkModel::links;
  Nanoseconds origin{};
  Duration until = never;  ///< Judges only the calls that really ended by then.
  Progress progress;
};

void replay_anchored(const Scenario& scenario, const AnchorOptions& options, Judge& judge);

}  // namespace gapsim::validation
