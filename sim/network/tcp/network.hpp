#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/base/event_queue.hpp"
#include "sim/network/interface.hpp"
#include "sim/network/sharing.hpp"
#include "sim/network/tcp/sender.hpp"
#include "sim/network/transfer.hpp"

namespace gapsim::tcp {

/// The `links` model over TCP. Messages go as packets, and every link serves what it is given first
/// in, first out: data, control messages and acknowledgements alike. Packets take no latency, which
/// a message gets once, from L. So this decides only how traffic delays other traffic.
class Network {
 public:
  explicit Network(Paths& paths);

  /// Between two nodes. Time only moves forward.
  void start(PoolId id, const Transfer& transfer, Duration now);

  [[nodiscard]] Duration next_time() const { return events_.next_time(); }
  /// Takes the next event, and returns the transfers that it ended. Valid until the next call.
  std::span<const FlowEnd> step();

 private:
  struct Underway {
    PoolId id = no_id;
    Bytes load{};
    Duration alone_end{};  ///< With the links to itself, which nothing can beat.
  };

  /// One direction of a connection, with the state of both its ends.
  struct Stream {
    Sender sender;
    NodeId from = 0;
    NodeId to = 0;
    Interface alone;
    Fifo<Underway> messages;
    Bytes undelivered{};
    std::uint32_t ended_early = 0;  ///< Messages that were read with the packet before theirs.
    std::uint64_t holds = 0;
    bool has_alarm = false;

    std::uint64_t received = 0;    ///< Packets.
    std::uint64_t unanswered = 0;  ///< Frames. Every second one is acknowledged at once.
    bool has_answer_alarm = false;
    /// Its receiver tends to reply, so an acknowledgement waits to go with that.
    bool converses = false;
    Duration last_arrival = -1s;
  };

  struct Connection {
    std::array<Stream, 2> streams;  ///< From the lower rank, and to it.
    std::size_t events = 0;
  };
  using Connections = std::unordered_map<std::uint64_t, Connection>;

  struct Event {
    enum class Kind : std::uint8_t { packet, left_node, may_send, must_answer };

    Connections::value_type* connection = nullptr;
    std::uint8_t side = 0;
    Kind kind = Kind::packet;
    // Of a packet. One that only acknowledges has no payload.
    std::uint32_t hop = 0;
    std::optional<Payload> payload;
    std::uint64_t acknowledges = 0;
    Duration end{};  ///< When its last byte has passed the links so far.

    [[nodiscard]] Stream& stream() const { return connection->second.streams[side]; }
    [[nodiscard]] Event about(Kind other) const { return {connection, side, other}; }
    [[nodiscard]] Event reversed() const {
      return {connection, static_cast<std::uint8_t>(1 - side)};
    }
  };

  [[nodiscard]] std::uint64_t frames_of(Bytes payload) const;
  Event open(const Transfer& transfer);
  void schedule(const Event& event, Duration time);
  void pump(const Event& on, Duration now);
  void emit(const Event& on, std::optional<Payload> payload, Duration now);
  std::span<const Hop> route_of(const Stream& stream);
  void forward(Event packet, Duration now);
  void arrive(const Event& packet, Duration now);
  void deliver(Stream& stream, Payload payload, Duration now);

  Paths& paths_;
  const Transport& transport_;
  Path path_;
  std::array<Hop, 2> star_route_;
  SideTable<Interface> links_;
  Connections connections_;
  Pool<Event> scheduled_;
  EventQueue events_;
  std::uint64_t event_count_ = 0;
  std::vector<FlowEnd> ended_;
};

}  // namespace gapsim::tcp
