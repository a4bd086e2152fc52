#pragma once

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "sim/mpi/message.hpp"

namespace gapsim {

/// A rank's unmatched sends and receives. Recorded receives name their match, so each envelope has
/// a queue of its own, and matching takes constant time however much is pending.
///
/// A queue holds sends or receives, never both. It is a ring of messages, known by its last. Most
/// ranks have only a few at a time, and those lie in the mailbox itself.
class Mailbox {
 public:
  /// Removes the first message that the other side has left, and passes it to `matched`. If there
  /// is none, leaves the one that `make` returns, which must soon have `sent` if it is a send.
  template <class Matched, class Make>
  MessageId meet(Pool<Message>& messages, const Envelope& envelope, bool sending, Matched matched,
                 Make make) {
    const Place place = find(messages, envelope);
    const MessageId last = *place.last;
    if (last == no_id || (messages[last].sent != never) == sending) {
      const MessageId id = make();
      insert(messages, last, id);
      *place.last = id;
      return id;
    }
    const MessageId first = messages[last].next;
    if (first == last) {
      *place.last = no_id;
      marks_ &= ~place.mark_bits;
    } else {
      messages[last].next = messages[first].next;
    }
    matched(first);
    return first;
  }

  /// Returns a probed message to the front.
  void put_back(Pool<Message>& messages, MessageId id) {
    MessageId& last = *find(messages, messages[id].envelope).last;
    insert(messages, last, id);
    last = last == no_id ? id : last;
  }

 private:
  static constexpr std::uint64_t low_bits = 0x0101010101010101;
  static constexpr std::uint64_t high_bits = low_bits << 7U;

  struct Place {
    MessageId* last;
    std::uint64_t mark_bits = 0;
  };

  /// The queues beyond the first eight, by open addressing.
  class Overflow {
   public:
    /// Its message is no_id if the envelope has no queue here. Valid until the next call.
    MessageId& find(const Envelope& envelope) { return slot_for(envelope).last; }
    /// As find(), for a queue that is about to get a message.
    MessageId& add(const Envelope& envelope);

   private:
    struct Slot {
      Envelope envelope;
      MessageId last = no_id;
    };

    Slot& slot_for(const Envelope& envelope);

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t used_ = 0;
  };

  /// Puts a message behind `last`, which makes it the first of the ring.
  static void insert(Pool<Message>& messages, MessageId last, MessageId id) {
    messages[id].next = last == no_id ? id : std::exchange(messages[last].next, id);
  }

  /// Takes a place for the envelope if it has none. All eight marks are compared at once.
  Place find(const Pool<Message>& messages, const Envelope& envelope) {
    const auto digest =
        static_cast<std::uint32_t>(envelope.source) + 9 * static_cast<std::uint32_t>(envelope.tag);
    const std::uint64_t mark = (digest % 256 | 0x80U) * low_bits;
    const std::uint64_t differences = marks_ ^ mark;
    for (std::uint64_t alike = (differences - low_bits) & ~differences & high_bits; alike != 0;
         alike &= alike - 1) {
      const Place place = near_place(alike);
      if (messages[*place.last].envelope == envelope) [[likely]] {
        return place;
      }
    }
    const std::uint64_t vacant = ~marks_ & high_bits;
    if (overflow_ != nullptr || vacant == 0) [[unlikely]] {
      if (MessageId* const last = find_far(envelope, vacant == 0)) {
        return {last};
      }
    }
    const Place place = near_place(vacant);
    marks_ |= mark & place.mark_bits;
    return place;
  }

  /// The first of the places whose mark has its high bit in `places`.
  Place near_place(std::uint64_t places) {
    const auto index = static_cast<unsigned>(__builtin_ctzll(places)) / 8;
    return {&near_[index], std::uint64_t{0xff} << (8 * index)};
  }

  /// Null if the envelope has no queue there, unless it `must_add` one.
  MessageId* find_far(Envelope envelope, bool must_add);

  std::uint64_t marks_ = 0;  ///< A byte a near queue: 0 if vacant, else a digest of its envelope.
  std::array<MessageId, 8> near_{};
  std::unique_ptr<Overflow> overflow_;
};

}  // namespace gapsim
