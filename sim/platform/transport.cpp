#include "sim/platform/transport.hpp"

#include <iterator>

namespace gapsim {

MessageCost Transport::cost(Bytes size) const {
  const Segment& segment = *std::prev(std::ranges::upper_bound(segments, size, {}, &Segment::from));
  const auto at_least_zero = [](Duration time) { return std::max(time, Duration::zero()); };
  MessageCost cost{.send_overhead = at_least_zero(segment.send_overhead.at(size)),
                   .isend_overhead = at_least_zero(segment.isend_overhead.at(size)),
                   .receive_overhead = at_least_zero(segment.receive_overhead.at(size)),
                   .post_overhead = at_least_zero(segment.post_overhead),
                   .wire = at_least_zero(segment.gap_per_byte * after_first_byte(size))};
  cost.latency = std::max(segment.latency.at(size) - segment.overlap.at(size), -cost.send_overhead);
  cost.gap = at_least_zero(segment.gap + cost.wire);
  return cost;
}

Duration Transport::one_way_time(Bytes size) const {
  const auto delivery = [this](const MessageCost& message) {
    const Duration wire = std::max(message.wire - wire_rate() * burst, Duration::zero());
    return message.latency + wire + message.receive_overhead;
  };
  const MessageCost data = cost(size);
  if (size <= eager_limit) {
    return data.send_overhead + delivery(data);
  }
  const MessageCost empty = cost(0_B);
  const Duration control = empty.send_overhead + delivery(empty);
  return (rendezvous == Rendezvous::put ? 2 : 1) * control + data.send_overhead + delivery(data);
}

}  // namespace gapsim
