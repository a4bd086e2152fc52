#include "sim/mpi/mailbox.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <random>
#include <tuple>

namespace gapsim {
namespace {

TEST(Mailbox, MatchesEachEnvelopeInOrderHoweverManyArePending) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random{seed};
    const unsigned sources = 1U << (seed % 8);
    Pool<Message> messages;
    Mailbox mailbox;
    std::map<std::tuple<Rank, int, unsigned>, std::deque<MessageId>> expected;
    for (int step = 0; step < 5000; ++step) {
      // Sources 128 apart, and communicators, share a mark.
      const Envelope envelope{static_cast<Rank>(64 * (random() % sources)),
                              static_cast<int>(random() % 2), static_cast<unsigned>(random() % 2)};
      const bool sending = random() % 2 == 0;
      bool matched = false;
      const MessageId id = mailbox.meet(
          messages, envelope, sending, [&](MessageId) { matched = true; },
          [&] {
            const MessageId made = messages.acquire();
            messages[made] = {.sent = sending ? Duration{} : never, .envelope = envelope};
            return made;
          });

      auto& queue = expected[{envelope.source, envelope.tag, envelope.communicator}];
      ASSERT_EQ(matched, !queue.empty() && (messages[queue.front()].sent == never) == sending);
      if (!matched) {
        queue.push_back(id);
        continue;
      }
      ASSERT_EQ(id, queue.front());
      if (!sending && random() % 4 == 0) {
        mailbox.put_back(messages, id);
      } else {
        queue.pop_front();
        messages.release(id);
      }
    }
  }
}

}  // namespace
}  // namespace gapsim
