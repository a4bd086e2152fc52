#pragma once

#include <cstdint>

#include "sim/base/pool.hpp"
#include "sim/base/time_queue.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim {

using MessageId = PoolId;

/// A rank, or from `first_task_waiter` on a non-blocking collective.
using WaiterId = std::int32_t;
constexpr WaiterId nobody = -1;
constexpr WaiterId first_task_waiter = max_ranks;

/// Tags below any_tag belong to the traffic inside collectives and window synchronisation.
constexpr bool is_internal(std::int32_t tag) { return tag < any_tag; }
constexpr std::int32_t one_sided_tag = -2;
/// Blocking collectives of different kinds never match each other.
constexpr std::int32_t internal_tag(Operation operation) {
  return one_sided_tag - 1 - static_cast<std::int32_t>(operation);
}
/// Non-blocking collectives match in the order in which they were started.
constexpr std::int32_t task_tag(std::uint32_t number) {
  return -256 - static_cast<std::int32_t>(number % (1U << 30U));
}

/// What matching compares, at the receiver.
struct Envelope {
  Rank source = no_rank;
  std::int32_t tag = 0;
  std::uint32_t communicator = 0;

  friend bool operator==(const Envelope&, const Envelope&) = default;
};

enum class Protocol : std::uint8_t {
  eager,         ///< The data goes at once, and the send is done.
  acknowledged,  ///< The data goes at once; the send is done when the receiver has seen it.
  synchronous,   ///< The data goes at once; the send is done when a receive has matched it.
  put,           ///< Request, reply, data.
  get,           ///< Request, and the receiver fetches the data.
};

/// The parts of a protocol that cross the network.
enum class Leg : std::uint8_t { data, request, reply, done };

constexpr bool needs_answer(Protocol protocol) { return protocol >= Protocol::synchronous; }

/// Both sides of one message, made by whichever comes first. A time is `never` until it is known,
/// which may be long before the replay reaches it.
struct alignas(64) Message {
  Duration arrival = never;
  Duration sent = never;
  Duration posted = never;
  Duration receive_overhead{};
  Envelope envelope;
  Rank destination = no_rank;
  MessageId next = no_id;  ///< In its matching queue; or the task that it stands for.
  WaiterId receive_waiter = nobody;
  Protocol protocol = Protocol::eager;
  std::uint8_t holders = 0;
  bool probed = false;          ///< Claimed by a probe, which starts no handshake.
  bool expects_answer = false;  ///< Counted in its receiver's open handshakes.
};
static_assert(sizeof(Message) == 64, "an eager message is one cache line");

/// All that the receiver of an eager message needs to know of it.
struct Parcel {
  Envelope envelope;
  Rank destination = no_rank;
  Duration sent{};
  Duration arrival{};
  Duration receive_overhead{};
};

/// The rest of a message that is not eager.
struct HeldSend {
  Bytes size{};
  Duration announced = never;  ///< The arrival of its request.
  Duration done = never;
  WaiterId waiter = nobody;
};

/// One side of a message, to wait for. File accesses and non-blocking collectives use the sending
/// side of a message that goes nowhere.
class Request {
 public:
  enum class Side : std::uint8_t { send, receive, probe };

  /// Complete from the start.
  Request() = default;
  Request(MessageId message, Side side) : bits_{message << 2U | static_cast<unsigned>(side)} {}

  [[nodiscard]] bool pending() const { return bits_ != 0; }
  [[nodiscard]] MessageId message() const { return bits_ >> 2U; }
  [[nodiscard]] Side side() const { return static_cast<Side>(bits_ & 3U); }

 private:
  std::uint32_t bits_ = 0;
};

}  // namespace gapsim
