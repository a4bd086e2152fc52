#pragma once

#include "sim/mpi/message.hpp"

namespace gapsim {

struct PathCost;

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

/// A leg of a message, handed to an interface. An id is reused once its message is done with.
struct LegEvent {
  MessageId id = no_id;
  const Message* message = nullptr;
  Leg leg = Leg::data;
  Rank from = 0;  ///< Whose interface it takes.
  Rank to = 0;
  Bytes size{};  ///< Of the whole message.
  const PathCost* cost = nullptr;
  Duration ready{};
  Duration departure{};  ///< Of its last byte, if no link were shared.
};

/// One request of a wait, in the order in which the wait takes them.
struct CompletionEvent {
  MessageId id = no_id;
  const Message* message = nullptr;
  Request::Side side = Request::Side::receive;
  Duration wait_start{};  ///< When the wait turned to it.
  Duration time{};        ///< When it was complete, which may be earlier.
};

/// Watches a replay. Each rank's calls come in order, and a message comes before the call that
/// completes it, but ranks run ahead of each other: events are not in the order of time.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_call(const CallEvent& /*call*/) {}
  virtual void on_message(const MessageEvent& /*message*/) {}

  // Finer events, from which the causes of each time can be told.
  virtual void on_post(MessageId /*id*/, const Message& /*message*/) {}
  virtual void on_leg(const LegEvent& /*leg*/) {}
  virtual void on_completion(const CompletionEvent& /*completion*/) {}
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
