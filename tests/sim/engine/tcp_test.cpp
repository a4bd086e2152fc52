#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

/// At 100 ns a byte, a packet is one frame.
constexpr Duration slow_wire(Bytes size) { return 100 * wire(size); }
constexpr Duration frame = slow_wire(1449_B);

class OverTcp : public testing::TestWithParam<std::string> {
 protected:
  static Platform with_tcp(std::vector<std::string> overrides) {
    overrides.push_back("network.tcp=" + GetParam());
    return textbook(overrides);
  }

  /// Buffered, and attentive only inside MPI, as Open MPI is. Only L and G take time.
  static Prediction run(const Program& program, std::vector<std::string> overrides = {}) {
    overrides.insert(overrides.begin(),
                     {"network.send_buffer=4MiB", "network.G=100ns/B", "network.o=0s",
                      "network.g=0s", "network.burst=3kB", "network.progress=in-calls"});
    return predict(program, with_tcp(overrides), {});
  }
};
INSTANTIATE_TEST_SUITE_P(, OverTcp, testing::Values("cubic", "bbr"),
                         [](const auto& control) { return control.param; });

TEST_P(OverTcp, ALoneMessageTakesWhatLogGpSays) {
  for (const Bytes size :
       {0_B, 1000_B, 1449_B, 1450_B, 3010_B, 64_KiB, large, 64_MiB, 1_MiB * 99999}) {
    Program program{2};
    program[0].send(1, size);
    program[1].recv(0);
    for (const std::vector<std::string>& machine :
         {std::vector<std::string>{"network.burst=0B"},
          {"network.burst=3kB"},
          {"network.burst=3kB", "network.G=100ns/B"},
          {"network.G=0.01ns/B", "network.mss=8948B"},
          {"nodes.count=2", "topology={kind: switches, count: 2, uplink: 100MB/s}"}}) {
      // Each packet's time is rounded to a picosecond.
      EXPECT_THAT(predict(program, with_tcp(machine), {}).time,
                  about(predict(program, textbook(machine), {}).time, 5ns))
          << count(size) << " bytes, " << machine.back();
    }
  }
}

TEST_P(OverTcp, AnIncastFillsTheReceiversLink) {
  constexpr Rank senders = 5;
  Program program{senders + 1};
  for (Rank rank = 1; rank <= senders; ++rank) {
    program[rank].send(0, 60_KiB);
    program[0].recv(rank);
  }
  const Duration all = slow_wire(60_KiB * senders - 3000_B);
  EXPECT_THAT(run(program).time, about(all, all / 200));
}

TEST_P(OverTcp, HeadersOfSmallMessagesFillASharedLink) {
  // Each sender is slow enough to give every message a frame: 66 bytes, and 22 of MPI's.
  constexpr Rank senders = 8;
  constexpr int messages = 9;
  Program program{senders + 1};
  for (Rank rank = 1; rank <= senders; ++rank) {
    for (int message = 0; message < messages; ++message) {
      program[rank].compute(20us).send(0, 101_B);
      program[0].recv(rank);
    }
  }
  const Duration all = senders * messages * frame * (100 + 66 + 22) / (1448 + 66);
  EXPECT_THAT(run(program, {"network.burst=0B"}).time, about(all, all / 20));
}

TEST_P(OverTcp, AnEmptyMessageWaitsBehindWhatAnotherConnectionHasQueued) {
  Program program{3};
  program[0].send(1, 60_KiB).send(2, 0_B);
  program[1].recv(0);
  program[2].recv(0);
  // The first window of a connection is ten frames.
  EXPECT_THAT(run(program, {"network.burst=0B"}).ranks[2].end, about(latency + 10 * frame));
}

TEST_P(OverTcp, AcknowledgementsSlowOnlyOpposedData) {
  const auto slowdown = [](Rank second_sender, Rank second_receiver) {
    Program program{4};
    program[0].send(1, large);
    program[second_sender].send(second_receiver, large);
    program[1].recv(0);
    program[second_receiver].recv(second_sender);
    return to_seconds(run(program, {"network.eager_limit=unlimited"}).time) /
           to_seconds(slow_wire(large - 3000_B));
  };
  EXPECT_NEAR(slowdown(2, 3), 1, 0.001);
  // Rank 0 acknowledges every second frame from rank 2, on the link that its own data needs. Rank 2
  // also loses some time at its start, while those acknowledgements queue.
  EXPECT_THAT(slowdown(2, 0), testing::AllOf(testing::Gt(1 + 66.0 / (2 * 1514)), testing::Lt(1.1)));
}

// Real Open MPI takes 1.8 to 2.0 times the wire time here, and 1.0 below the eager limit.
TEST_P(OverTcp, RepeatedExchangesFallOutOfStepAboveTheEagerLimit) {
  constexpr int rounds = 20;
  const auto slowdown = [&](Bytes size) {
    Program program{2};
    for (int round = 0; round < rounds; ++round) {
      program[0].sendrecv(1, 1, size);
      program[1].sendrecv(0, 0, size);
    }
    const Prediction prediction = run(program, {"network.o=2us", "network.g=3us"});
    return to_seconds(prediction.time) / to_seconds(rounds * slow_wire(size));
  };
  EXPECT_NEAR(slowdown(eager_limit), 1.0, 0.05);
  EXPECT_NEAR(slowdown(eager_limit * 2), 1.9, 0.1);
}

}  // namespace
}  // namespace gapsim::test
