#include "sim/network/tcp/sender.hpp"

#include <algorithm>
#include <utility>

namespace gapsim::tcp {
namespace {

/// Bounds the events of a long message, whose packets grow instead.
constexpr std::uint64_t most_packets = 4096;

/// Linux lets a stream queue this much in its own node: a millisecond's worth of memory, of which
/// data fills five eighths, and never under three packets.
constexpr Duration queue_in_node = 625us;
constexpr double least_queue_in_node = 3;

}  // namespace

void Sender::write(Bytes message) {
  if (unsent_.empty() && in_flight() < control_->window && in_node_ == 0) {
    starved_until_ = mark_.delivered + in_flight();
  }
  unsent_.push_back(message);
}

Duration Sender::next_send() const {
  const bool has_room =
      in_flight() < control_->window &&
      in_node_ < std::max(control_->rate.in(queue_in_node) + 1, least_queue_in_node);
  return has_room && !unsent_.empty() ? paced_until_ : never;
}

Payload Sender::send(Duration now) {
  if (in_flight_.empty()) {
    mark_.acknowledged = mark_.sent = now;
    if (starved_until_) {
      control_->on_restart(now);
    }
  }
  const Bytes room =
      path_->packet * (count(unsent_.front()) / count(path_->packet) / most_packets + 1);
  Payload payload;
  while (!unsent_.empty() && unsent_.front() - cut_ <= room - payload.size) {
    payload.size += unsent_.front() - std::exchange(cut_, 0_B);
    ++payload.messages;
    unsent_.pop_front();
  }
  if (!unsent_.empty()) {
    cut_ += room - std::exchange(payload.size, room);
  }

  const double share = to_number(payload.size) / to_number(path_->packet);
  in_flight_.push_back({now, std::max(share, 1.0), mark_, starved_until_.has_value()});
  ++in_node_;
  if (control_->paces) {
    paced_until_ = now + from_seconds(share / control_->rate.per_second);
  }
  return payload;
}

void Sender::on_acknowledged(std::uint64_t packets, Duration now) {
  if (packets == acknowledged_) {
    return;
  }
  const auto newly = static_cast<double>(packets - acknowledged_);
  InFlight last;
  for (; acknowledged_ < packets; ++acknowledged_) {
    last = in_flight_.front();
    in_flight_.pop_front();
    mark_ = {mark_.delivered + last.weight, now, last.sent};
  }
  if (starved_until_ && mark_.delivered > *starved_until_) {
    starved_until_.reset();
  }
  const bool starts_round = last.before.delivered >= round_end_;
  round_end_ = starts_round ? mark_.delivered : round_end_;
  // The longer of the two spans, so that a burst of acknowledgements does not pass for speed.
  const Duration span = std::max(
      {last.sent - last.before.sent, now - last.before.acknowledged, path_->shortest_round_trip});
  control_->on_acknowledgement(
      {.now = now,
       .packets = newly,
       .in_flight = in_flight(),
       .round_trip = now - last.sent,
       .delivery = {(mark_.delivered - last.before.delivered) / to_seconds(span)},
       .starved = last.starved,
       .starts_round = starts_round});
}

}  // namespace gapsim::tcp
