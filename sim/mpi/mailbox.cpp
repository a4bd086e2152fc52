#include "sim/mpi/mailbox.hpp"

#include <algorithm>
#include <bit>

namespace gapsim {

[[gnu::noinline]] MessageId* Mailbox::find_far(Envelope envelope, bool must_add) {
  if (overflow_ == nullptr) {
    overflow_ = std::make_unique<Overflow>();
  }
  if (must_add) {
    return &overflow_->add(envelope);
  }
  MessageId& last = overflow_->find(envelope);
  return last == no_id ? nullptr : &last;
}

Mailbox::Overflow::Slot& Mailbox::Overflow::slot_for(const Envelope& envelope) {
  const std::uint64_t hash = static_cast<std::uint32_t>(envelope.source) * 0x9e3779b97f4a7c15 +
                             static_cast<std::uint32_t>(envelope.tag) * 0xc13fa9a902a6328f +
                             envelope.communicator * 0x91e10da5c79e7b1d;
  for (std::size_t at = hash >> 36U;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.envelope == envelope || slot.envelope.source == no_rank) {
      return slot;
    }
  }
}

MessageId& Mailbox::Overflow::add(const Envelope& envelope) {
  if (Slot& slot = slot_for(envelope); slot.envelope.source != no_rank) {
    return slot.last;
  }
  if (4 * (used_ + 1) > 3 * slots_.size()) {
    // Empty queues stay until the table fills, since their envelopes usually come again.
    std::vector<Slot> kept = std::move(slots_);
    std::erase_if(kept, [](const Slot& slot) { return slot.last == no_id; });
    used_ = kept.size();
    slots_.assign(std::max<std::size_t>(std::bit_ceil(2 * used_ + 2), 16), {});
    for (const Slot& slot : kept) {
      slot_for(slot.envelope) = slot;
    }
  }
  ++used_;
  return (slot_for(envelope) = {envelope}).last;
}

}  // namespace gapsim
