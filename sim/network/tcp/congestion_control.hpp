#pragma once

#include <limits>
#include <memory>

#include "sim/base/units.hpp"

namespace gapsim::tcp {

struct PacketRate {
  double per_second = 0;

  [[nodiscard]] double in(Seconds time) const { return per_second * time.count(); }
  friend auto operator<=>(PacketRate, PacketRate) = default;
};

/// What a sender learns from one acknowledgement. Amounts are in packets.
struct Acknowledgement {
  Duration now{};
  double packets = 0;
  double in_flight = 0;  ///< After it.
  Duration round_trip{};
  PacketRate delivery;        ///< Over that round trip.
  bool starved = false;       ///< The program, and not the network, set that rate.
  bool starts_round = false;  ///< It answers a packet that left after the last round began.
};

/// Decides how much a stream keeps in the network, and how fast it sends. Nothing is ever lost.
class CongestionControl {
 public:
  virtual ~CongestionControl() = default;

  virtual void on_acknowledgement(const Acknowledgement& ack) = 0;
  /// The stream had run dry, and has data again.
  virtual void on_restart(Duration /*now*/) {}

  double window = 10;
  PacketRate rate{std::numeric_limits<double>::infinity()};
  bool paces = false;  ///< Packets leave no faster than `rate`.
};

std::unique_ptr<CongestionControl> make_cubic();
/// `packet` is a full one's payload.
std::unique_ptr<CongestionControl> make_bbr(Duration shortest_round_trip, Bytes packet);

}  // namespace gapsim::tcp
