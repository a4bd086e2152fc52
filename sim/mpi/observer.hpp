#pragma once

#include "sim/mpi/message.hpp"

namespace gapsim {

/// A record of the trace, replayed.
struct CallEvent {
  Rank rank = 0;
  CallNumber number = 0;
  const Call* call = nullptr;
  Duration compute{};  ///< Just before `start`.
  Duration start{};
  Duration end{};
  Duration waiting{};  ///< The part of the call before its partners were ready.
};

/// A message that was received, whether the program's own or one inside a collective.
struct MessageEvent {
  Envelope envelope;
  Rank destination = 0;
  Bytes size{};
  Protocol protocol = Protocol::eager;
  CallNumber send_call = 0;
  CallNumber receive_call = 0;  ///< The one that posted the receive.
  CallNumber wait_call = 0;     ///< The one that the receiver was in when it completed.
  Duration sent{};
  Duration posted{};
  Duration data_ready{};  ///< When a handshake let its data go; `sent` if it had none.
  Duration arrival{};
  Duration received{};
  Duration contention{};  ///< How much later its data left than LogGP alone would have it.
};

/// Watches a replay. Each rank's calls come in order, and a message comes before the call that
/// completes it, but ranks run ahead of each other: events are not in the order of time.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_call(const CallEvent& /*call*/) {}
  virtual void on_message(const MessageEvent& /*message*/) {}
};

/// Changes how long computations take: to add noise, or to hold calls back to measured times.
class Pacer {
 public:
  virtual ~Pacer() = default;

  /// For the computation that begins at `start`, before each record of each rank in turn. `usual`
  /// is what it would take otherwise, and may be zero. The result may not be negative.
  virtual Duration compute_time(Rank rank, CallNumber record, Duration start, Duration usual) = 0;
};

}  // namespace gapsim
