#include "sim/mpi/matching.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace gapsim {
namespace {

bool accepts(const Envelope& receive, const Envelope& send) {
  return receive.communicator == send.communicator &&
         (receive.source == any_rank || receive.source == send.source) &&
         (receive.tag == any_tag || receive.tag == send.tag);
}

}  // namespace

[[gnu::noinline]] Mailbox::Queue& Mailbox::add(const Envelope& envelope) {
  if (4 * (used_ + 1) > 3 * (mask_ + 1)) {
    // Empty queues stay until the table fills, since their envelopes usually come again.
    const std::unique_ptr<Queue[]> old = std::move(queues_);
    const std::span<Queue> old_queues{old.get(), old == nullptr ? 0 : mask_ + 1};
    const auto occupied = [](const Queue& queue) { return queue.first_ != no_id; };
    used_ = static_cast<std::uint32_t>(std::ranges::count_if(old_queues, occupied));
    const std::uint32_t size = std::max(std::bit_ceil(3 * used_), 8U);
    queues_ = std::make_unique<Queue[]>(size);
    mask_ = size - 1;
    for (const Queue& queue : old_queues) {
      if (occupied(queue)) {
        find(queue.envelope_) = queue;
      }
    }
  }
  Queue& queue = find(envelope);
  queue.envelope_ = envelope;
  ++used_;
  return queue;
}

MessageId WildcardMailbox::match(const Pool<Message>& messages, const Envelope& envelope,
                                 bool sending) {
  std::list<MessageId>& others = sending ? receives_ : sends_;
  const auto found = std::ranges::find_if(others, [&](MessageId id) {
    const Envelope& other = messages[id].envelope;
    return sending ? accepts(other, envelope) : accepts(envelope, other);
  });
  if (found == others.end()) {
    return no_id;
  }
  const MessageId id = *found;
  others.erase(found);
  return id;
}

void WildcardMailbox::put_back(const Pool<Message>& messages, MessageId id) {
  const auto not_earlier = [&](MessageId other) {
    return messages[other].sent >= messages[id].sent;
  };
  sends_.insert(std::ranges::find_if(sends_, not_earlier), id);
}

}  // namespace gapsim
