#pragma once

#include <algorithm>
#include <list>
#include <memory>

#include "sim/mpi/message.hpp"

namespace gapsim {

/// A rank's unmatched sends and receives. Recorded receives name their match, so each envelope has
/// a queue of its own, and matching takes constant time however much is pending.
class Mailbox {
 public:
  /// Holds sends or receives, never both.
  class Queue {
   public:
    /// Removes the first message if it came from the other side.
    MessageId match(const Pool<Message>& messages, bool sending) {
      const MessageId first = first_;
      if (first == no_id || holds_sends_ == sending) {
        return no_id;
      }
      first_ = messages[first].next;
      return first;
    }

    /// After match() has found nothing.
    void push_back(Pool<Message>& messages, MessageId id, bool sending) {
      (first_ == no_id ? first_ : messages[last_].next) = id;
      last_ = id;
      holds_sends_ = sending;
    }

    /// Returns a probed message to the front.
    void put_back(Pool<Message>& messages, MessageId id) {
      messages[id].next = first_;
      last_ = first_ == no_id ? id : last_;
      first_ = id;
      holds_sends_ = true;
    }

   private:
    friend class Mailbox;

    Envelope envelope_{.source = unused};
    MessageId first_ = no_id;
    MessageId last_ = no_id;
    bool holds_sends_ = false;
  };

  /// Valid until the next call.
  Queue& operator[](const Envelope& envelope) {
    if (queues_ != nullptr) [[likely]] {
      Queue& queue = find(envelope);
      if (queue.envelope_.source != unused) [[likely]] {
        return queue;
      }
    }
    return add(envelope);
  }

  /// Enough of the table for a rank with a few peers.
  void prefetch() const {
    for (std::uint32_t slot = 0; slot <= std::min(mask_, 15U); slot += 2) {
      __builtin_prefetch(queues_.get() + slot);
    }
  }

 private:
  static constexpr Rank unused = any_rank - 1;

  static std::uint32_t home(const Envelope& envelope) {
    const std::uint64_t key = static_cast<std::uint32_t>(envelope.source) * 0x9e3779b97f4a7c15 +
                              static_cast<std::uint32_t>(envelope.tag) * 0xc13fa9a902a6328f +
                              envelope.communicator * 0x91e10da5c79e7b1d;
    return static_cast<std::uint32_t>(key >> 36U);
  }

  /// The envelope's slot, or the unused one where it belongs.
  Queue& find(const Envelope& envelope) {
    for (std::uint32_t slot = home(envelope);; ++slot) {
      Queue& queue = queues_[slot & mask_];
      if (queue.envelope_ == envelope || queue.envelope_.source == unused) {
        return queue;
      }
    }
  }

  Queue& add(const Envelope& envelope);

  std::unique_ptr<Queue[]> queues_;
  std::uint32_t mask_ = 0;
  std::uint32_t used_ = 0;
};

/// For a rank whose receives leave source or tag open: MPI's two lists, searched in order. A
/// wildcard takes the message that was sent first.
class WildcardMailbox {
 public:
  /// Removes the first fitting message that came from the other side.
  MessageId match(const Pool<Message>& messages, const Envelope& envelope, bool sending);
  void push_back(MessageId id, bool sending) { (sending ? sends_ : receives_).push_back(id); }
  /// Returns a probed message to its place among the sends.
  void put_back(const Pool<Message>& messages, MessageId id);

 private:
  std::list<MessageId> sends_;
  std::list<MessageId> receives_;
};

}  // namespace gapsim
