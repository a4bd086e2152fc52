#pragma once

#include <list>
#include <memory>

#include "sim/mpi/message.hpp"

namespace gapsim {

/// A rank's unmatched sends and receives. Recorded receives name their match, so each envelope has
/// a queue of its own, and matching takes constant time however much is pending.
class Mailbox {
 public:
  /// Holds sends or receives, never both: a ring, known by its last message.
  class Queue {
   public:
    /// Removes the first message if it came from the other side.
    MessageId match(Pool<Message>& messages, bool sending) {
      if (last_ == no_id) {
        return no_id;
      }
      Message& last = messages[last_];
      if ((last.sent != never) == sending) {
        return no_id;
      }
      const MessageId first = last.next;
      last.next = messages[first].next;
      last_ = first == last_ ? no_id : last_;
      return first;
    }

    void push_front(Pool<Message>& messages, MessageId id) {
      last_ = last_ == no_id ? id : last_;
      MessageId& first = messages[last_].next;
      messages[id].next = first;
      first = id;
    }

    void push_back(Pool<Message>& messages, MessageId id) {
      push_front(messages, id);
      last_ = id;
    }

   private:
    friend class Mailbox;

    Envelope envelope_{.source = unused};
    MessageId last_ = no_id;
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

 private:
  static constexpr Rank unused = any_rank - 1;

  /// The envelope's slot, or the unused one where it belongs.
  Queue& find(const Envelope& envelope) {
    const std::uint64_t key = static_cast<std::uint64_t>(envelope.tag) << 32U ^
                              std::uint64_t{envelope.communicator} << 24U ^
                              static_cast<std::uint32_t>(envelope.source);
    for (auto slot = static_cast<std::uint32_t>(((key ^ key >> 29U) * 0x9e3779b97f4a7c15) >> 36U);;
         ++slot) {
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
