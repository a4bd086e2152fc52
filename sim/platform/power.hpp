#pragma once

namespace gapsim {

/// What a node draws, in watts.
struct NodePower {
  double base = 0;     ///< At all times.
  double wake = 0;     ///< More, while any of its cores computes.
  double compute = 0;  ///< More, for each core that computes.
  double poll = 0;     ///< More, for each core that waits inside MPI.
  double copy = 0;     ///< More, for each core that sends or receives.

  friend bool operator==(const NodePower&, const NodePower&) = default;
};

/// What a link draws, in watts.
struct LinkPower {
  double base = 0;
  double transfer = 0;  ///< More, while it carries data at its full rate.
};

}  // namespace gapsim
