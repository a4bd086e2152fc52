#include "sim/base/event_queue.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace gapsim {
namespace {

TEST(EventQueue, GivesTheOrderOfASortedSet) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random{seed};
    // From events that all tie, through nearly sorted ones, to ones in no order.
    const unsigned spread = 1U << (seed % 10);
    EventQueue queue;
    std::multiset<std::pair<Duration, std::uint64_t>> expected;
    for (int step = 0; step < 4000; ++step) {
      const bool filling = step / 500 % 2 == 0;
      if (expected.empty() || random() % 4 < (filling ? 3 : 1)) {
        const Duration time{step / 8 + random() % spread};
        const std::uint64_t label = random() % 3;
        queue.push(time, label);
        expected.emplace(time, label);
      } else {
        const auto [time, label] = queue.pop();
        ASSERT_EQ(std::pair(time, label), expected.extract(expected.begin()).value()) << seed;
      }
      ASSERT_EQ(queue.empty(), expected.empty());
      ASSERT_EQ(queue.next_time(), expected.empty() ? never : expected.begin()->first);
    }
  }
}

}  // namespace
}  // namespace gapsim
