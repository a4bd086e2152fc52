#include "sim/network/tcp/network.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace gapsim::tcp {
namespace {

/// Ethernet, IP, and TCP with time stamps.
constexpr Bytes frame_header = 66_B;
/// Open MPI's, for an eager message.
constexpr Bytes message_header = 22_B;
constexpr Duration longest_answer_delay = 40ms;
/// Beyond so many, a connection that falls idle is forgotten, and starts anew when it is next used.
constexpr std::size_t most_connections = 1U << 17U;
/// An event's label is its number, which keeps equal times in order, and then its place.
constexpr unsigned place_bits = 28;

/// A fast interface takes many frames at once.
Bytes packet_of(const Transport& transport) {
  const Duration frame = std::max(transport.wire_rate() * transport.mss, Duration{1});
  const auto frames = std::min<std::uint64_t>(100us / frame, count(64_KiB) / count(transport.mss));
  return transport.mss * std::max<std::uint64_t>(frames, 1);
}

}  // namespace

Network::Network(Paths& paths)
    : paths_{paths},
      transport_{paths.platform().between_nodes},
      path_{packet_of(transport_), std::max<Duration>(2 * transport_.one_way_time(0_B), 1us)} {}

std::uint64_t Network::frames_of(Bytes payload) const {
  return count(after_first_byte(payload)) / count(transport_.mss) + 1;
}

Network::Event Network::open(const Transfer& transfer) {
  const auto [low, high] = std::minmax(transfer.rank, transfer.peer);
  const std::uint64_t key =
      static_cast<std::uint64_t>(low) << 32U | static_cast<std::uint64_t>(high);
  const bool from_low = transfer.rank == low;
  auto found = connections_.find(key);
  if (found == connections_.end()) {
    const auto stream = [&](bool as_transfer) {
      return Stream{
          {path_, transport_.tcp == Tcp::bbr ? make_bbr(path_.shortest_round_trip, path_.packet)
                                             : make_cubic()},
          as_transfer ? transfer.from : transfer.to,
          as_transfer ? transfer.to : transfer.from};
    };
    found = connections_.emplace(key, Connection{{stream(from_low), stream(!from_low)}}).first;
  }
  return {&*found, static_cast<std::uint8_t>(from_low ? 0 : 1)};
}

void Network::start(PoolId id, const Transfer& transfer, Duration now) {
  const Event on = open(transfer);
  Stream& stream = on.stream();
  const Duration burst = paths_.medium(transfer.from, transfer.to).burst;
  stream.messages.push_back(
      {id, transfer.load, stream.alone.take(now, transfer.wire, transfer.wire, burst)});
  stream.undelivered += transfer.load;
  stream.sender.write(transfer.load);
  if (transfer.holds_sender && !stream.sender.has_packets_in_node() &&
      on.reversed().stream().undelivered > transport_.mss) {
    // Two real transfers never run in perfect step, and being out of step decides whether the next
    // reply waits behind data. So the later one lags by up to two frames, spread evenly over turns.
    const double turn =
        static_cast<double>(++stream.holds + static_cast<std::uint64_t>(transfer.rank));
    const double lag = 2 * std::fmod(turn * std::numbers::phi, 1);
    stream.sender.hold_until(now + TimePerByte{lag * transport_.wire_rate().picoseconds} *
                                       transport_.mss);
  }
  pump(on, now);
}

std::span<const FlowEnd> Network::step() {
  ended_.clear();
  const auto [now, label] = events_.pop();
  const auto id = static_cast<PoolId>(label % (1U << place_bits));
  const Event event = scheduled_[id];
  scheduled_.release(id);
  Stream& stream = event.stream();
  switch (event.kind) {
    case Event::Kind::packet:
      forward(event, now);
      break;
    case Event::Kind::left_node:
      stream.sender.on_left_node();
      pump(event, now);
      break;
    case Event::Kind::may_send:
      stream.has_alarm = false;
      pump(event, now);
      break;
    case Event::Kind::must_answer:
      stream.has_answer_alarm = false;
      if (stream.unanswered > 0) {
        stream.converses = false;
        emit(event.reversed(), {}, now);
      }
      break;
  }
  if (--event.connection->second.events == 0 && connections_.size() > most_connections) {
    connections_.erase(event.connection->first);
  }
  return ended_;
}

void Network::schedule(const Event& event, Duration time) {
  if (time > horizon) [[unlikely]] {
    throw_beyond_horizon(paths_.platform());
  }
  const PoolId id = scheduled_.acquire();
  scheduled_[id] = event;
  ++event.connection->second.events;
  events_.push(time, event_count_++ << place_bits | id);
}

/// Sends what may leave now.
void Network::pump(const Event& on, Duration now) {
  Stream& stream = on.stream();
  Duration next = stream.sender.next_send();
  for (; next <= now; next = stream.sender.next_send()) {
    Stream& back = on.reversed().stream();
    back.converses = back.converses || now - back.last_arrival < longest_answer_delay;
    emit(on, stream.sender.send(now), now);
  }
  if (next != never && !std::exchange(stream.has_alarm, true)) {
    schedule(on.about(Event::Kind::may_send), next);
  }
}

/// Every packet acknowledges all that has come the other way.
void Network::emit(const Event& on, std::optional<Payload> payload, Duration now) {
  Stream& back = on.reversed().stream();
  back.unanswered = 0;
  Event packet = on.about(Event::Kind::packet);
  packet.payload = payload;
  packet.acknowledges = back.received;
  schedule(packet, now);
}

std::span<const Hop> Network::route_of(const Stream& stream) {
  if (paths_.platform().topology != nullptr) {
    return paths_.route(stream.from, stream.to).hops;
  }
  star_route_ = {Hop{link_out_of(stream.from), transport_.wire_rate()},
                 Hop{link_into(stream.to), transport_.wire_rate()}};
  return star_route_;
}

/// A link's rate is that of the payload of full frames. Other headers hold the link after the
/// payload has passed, as g does, and so never slow a lone message.
void Network::forward(Event packet, Duration now) {
  const std::span<const Hop> route = route_of(packet.stream());
  if (packet.hop == route.size()) {
    if (route.empty() && packet.payload) {
      schedule(packet.about(Event::Kind::left_node), now);
    }
    arrive(packet, now);
    return;
  }
  const Hop hop = route[packet.hop++];
  const Payload payload = packet.payload.value_or(Payload{});
  const double on_wire = to_number(payload.size + message_header * payload.messages +
                                   frame_header * frames_of(payload.size));
  const Duration held =
      round_picoseconds(hop.rate.picoseconds * on_wire * to_number(transport_.mss) /
                        to_number(transport_.mss + frame_header));
  const Duration wire = hop.rate * payload.size;
  const Duration burst = hop.rate * transport_.burst;
  const Duration passed = links_[hop.link].take(now, wire, held, burst);
  if (packet.hop == 1 && packet.payload) {
    schedule(packet.about(Event::Kind::left_node), passed);
  }
  packet.end = std::max(packet.end, passed);
  // A token bucket passes a packet whole. Otherwise its first byte goes on at once, so that a route
  // costs no more than its slowest link.
  schedule(packet, packet.hop == route.size()
                       ? packet.end
                       : std::max(now, passed - std::max(wire - burst, Duration::zero())));
}

void Network::arrive(const Event& packet, Duration now) {
  Stream& stream = packet.stream();
  if (packet.payload) {
    ++stream.received;
    stream.unanswered += frames_of(packet.payload->size);
    stream.last_arrival = now;
    deliver(stream, *packet.payload, now);
  }
  const Event back = packet.reversed();
  back.stream().sender.on_acknowledged(packet.acknowledges, now);
  pump(back, now);
  if (!packet.payload || stream.unanswered == 0) {
    return;
  }
  if (stream.unanswered > 1 || (!stream.converses && packet.payload->size < transport_.mss)) {
    emit(back, {}, now);
  } else if (!std::exchange(stream.has_answer_alarm, true)) {
    schedule(packet.about(Event::Kind::must_answer), now + longest_answer_delay);
  }
}

void Network::deliver(Stream& stream, Payload payload, Duration now) {
  const auto end_first = [&] {
    const Underway& message = stream.messages.front();
    ended_.push_back({message.id, std::max(now, message.alone_end)});
    stream.messages.pop_front();
  };
  stream.undelivered = stream.undelivered - payload.size;
  const std::uint32_t early = std::min(stream.ended_early, payload.messages);
  stream.ended_early -= early;
  for (std::uint32_t message = early; message < payload.messages; ++message) {
    end_first();
  }
  // A control message right behind data is there by the time that the data has been read.
  if (payload.messages > early && payload.size > frame_header && !stream.messages.empty() &&
      stream.messages.front().load == 0_B) {
    ++stream.ended_early;
    end_first();
  }
}

}  // namespace gapsim::tcp
