#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

constexpr Bytes window = 32_KiB;

/// Like TCP: buffered, and attentive only inside MPI. Only L and G take time.
Prediction run(const Program& program, std::vector<std::string> overrides = {}) {
  overrides.insert(overrides.begin(),
                   {"network.window=32KiB", "network.send_buffer=4MiB", "network.o=0s",
                    "network.g=0s", "network.progress=in-calls"});
  return predict(program, textbook(overrides), {});
}

TEST(Window, NeverSlowsALoneMessage) {
  for (const Bytes size : {0_B, 1000_B, window + 1_B, large, 1024_MiB}) {
    Program program{2};
    program[0].send(1, size);
    program[1].recv(0);
    for (const std::vector<std::string>& machine :
         {std::vector<std::string>{"network.burst=0B"},
          {"network.burst=3kB"},
          {"nodes.count=2", "topology={kind: switches, count: 2, uplink: 100MB/s}"}}) {
      std::vector<std::string> windowed = machine;
      windowed.insert(windowed.end(), {"network.window=32KiB", "network.reverse_load=4%"});
      EXPECT_THAT(predict(program, textbook(windowed), {}).time,
                  about(predict(program, textbook(machine), {}).time))
          << count(size) << " bytes, " << machine.back();
    }
  }
}

Prediction fan_out(Bytes first, Bytes second) {
  Program program{3};
  program[0].send(1, first).send(2, second);
  program[1].recv(0);
  program[2].recv(0);
  return run(program, {"network.eager_limit=unlimited"});
}

TEST(Window, ShortMessagesPassInOrderAndLongOnesShare) {
  const Prediction short_ones = fan_out(window, window);
  EXPECT_THAT(short_ones.ranks[1].end, about(latency + wire(window)));
  EXPECT_THAT(short_ones.ranks[2].end, about(latency + 2 * wire(window)));

  const Prediction long_ones = fan_out(large, large);
  EXPECT_THAT(long_ones.ranks[1].end, about(latency + 2 * wire(large), 2 * wire(window)));
  EXPECT_THAT(long_ones.ranks[2].end, about(latency + 2 * wire(large)));
}

TEST(Window, AnEmptyMessageWaitsBehindOneWindow) {
  EXPECT_THAT(fan_out(window * 8, 0_B).ranks[2].end, about(latency + wire(window + 1_B)));
}

TEST(Window, AcknowledgementsSlowOnlyOpposedData) {
  const auto time = [](Rank second_sender, Rank second_receiver) {
    Program program{4};
    program[0].send(1, large);
    program[second_sender].send(second_receiver, large);
    program[1].recv(0);
    program[second_receiver].recv(second_sender);
    return run(program, {"network.eager_limit=unlimited", "network.reverse_load=4%"}).time;
  };
  EXPECT_THAT(time(2, 3), about(latency + wire(large)));
  EXPECT_THAT(time(1, 0), about(latency + wire(large) * 104 / 100, wire(large) / 200));
}

// Real Open MPI takes 1.8 to 2.0 times the wire time here, and 1.0 below the eager limit.
TEST(Window, RepeatedExchangesFallOutOfStepAboveTheEagerLimit) {
  constexpr int rounds = 20;
  const auto slowdown = [](Bytes size) {
    Program program{2};
    for (int round = 0; round < rounds; ++round) {
      program[0].sendrecv(1, 1, size);
      program[1].sendrecv(0, 0, size);
    }
    const Prediction prediction = run(program, {"network.G=100ns/B", "network.o=2us",
                                                "network.g=3us", "network.reverse_load=2%"});
    return to_seconds(prediction.time) / to_seconds(rounds * 100 * wire(size));
  };
  EXPECT_NEAR(slowdown(eager_limit), 1.0, 0.05);
  EXPECT_NEAR(slowdown(eager_limit * 2), 1.9, 0.1);
}

}  // namespace
}  // namespace gapsim::test
