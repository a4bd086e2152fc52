#pragma once

#include <cstdint>

#include "sim/platform/topology.hpp"

namespace gapsim {

/// Data or a control message, handed to a rank's interface.
struct Transfer {
  std::uint64_t label = 0;  ///< The caller's.
  Rank rank = 0;            ///< Whose interface it uses.
  Rank peer = 0;
  NodeId from = 0;
  NodeId to = 0;
  Duration ready{};
  Duration wire{};
  Duration gap{};
  Duration flight{};
  Bytes load{};
  bool holds_sender = false;  ///< Its departure matters to a rank, and not only its arrival.
};

}  // namespace gapsim
