#include "sim/engine/two_threads.hpp"

#include "sim/generate/generate.hpp"
#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

constexpr Rank ranks = 150;

std::vector<std::array<std::int64_t, 3>> times_of(const Prediction& prediction) {
  std::vector<std::array<std::int64_t, 3>> times(prediction.ranks.size());
  std::ranges::transform(prediction.ranks, times.begin(), [](const RankTime& rank) {
    return std::array{rank.end.count(), rank.computing.count(), rank.waiting.count()};
  });
  return times;
}

/// Whether the trace is replayed to its end on two threads. The answer must be that of one anyway.
bool finishes_on_two(const std::filesystem::path& directory, const Platform& platform) {
  const Trace trace{directory};
  const Scenario scenario{trace, platform};
  const Prediction alone = scenario.replay({.network = NetworkModel::loggp});
  const Prediction allowed =
      scenario.replay({.network = NetworkModel::loggp, .may_use_two_cores = true});
  EXPECT_EQ(times_of(allowed), times_of(alone));
  const auto shared = replay_on_two_threads(trace, platform, scenario.placement.node_of_rank, {});
  if (shared) {
    EXPECT_EQ(times_of(*shared), times_of(alone));
    EXPECT_EQ(shared->unmodelled, alone.unmodelled);
  }
  return shared.has_value();
}

Platform four_cores(std::vector<std::string> overrides = {}) {
  overrides.emplace_back("nodes.cores=4");
  return textbook(overrides);
}

TEST(TwoThreads, GiveWhatOneGivesForEagerMessages) {
  for (const char* workload : {"sweep", "halo", "random", "allreduce", "alltoall"}) {
    SCOPED_TRACE(workload);
    const Workspace here;
    generate(workload, {.ranks = ranks, .iterations = 8, .size = 200_B, .noise = 0.3},
             here / "trace");
    EXPECT_TRUE(finishes_on_two(here / "trace", four_cores()));
    EXPECT_TRUE(finishes_on_two(
        here / "trace", four_cores({"network.progress=in-calls", "collectives=openmpi-4.1"})));
  }
}

/// Long enough for a second thread.
Program ring() {
  Program program{ranks};
  for (Rank rank = 0; rank < ranks; ++rank) {
    for (int turn = 0; turn < 240; ++turn) {
      // The room for the message would allow a handshake.
      program[rank].compute(Nanoseconds{rank * turn}).irecv(1, (rank + 1) % ranks, large);
      program[rank].send((rank + ranks - 1) % ranks, 8_B).wait({1});
    }
    program[rank].call("MPI_Unknown", {.operation = Operation::unmodelled}, {rank});
  }
  return program;
}

bool finishes_on_two(const Program& program) {
  const Workspace here;
  program.write(here / "trace");
  return finishes_on_two(here / "trace", four_cores());
}

TEST(TwoThreads, LeaveWhatNeedsTheOrderOfTimeToOne) {
  EXPECT_TRUE(finishes_on_two(ring()));

  Program handshake = ring();
  handshake[0].send(1, large);
  handshake[1].recv(0);
  EXPECT_FALSE(finishes_on_two(handshake));

  Program background = ring();
  for (RankScript& rank : background) {
    rank.call("MPI_Ibarrier", {.operation = Operation::barrier, .request = 1}).wait({1});
  }
  EXPECT_FALSE(finishes_on_two(background));
}

TEST(TwoThreads, StillReportADeadlock) {
  Program program = ring();
  program[0].recv(ranks - 1, 7);
  program[ranks - 1].recv(0, 7);
  const auto replay = [&] {
    predict(program, four_cores(), {.network = NetworkModel::loggp, .may_use_two_cores = true});
  };
  EXPECT_THAT(replay, testing::ThrowsMessage<Deadlock>(testing::HasSubstr("a cycle of 2 ranks")));
}

}  // namespace
}  // namespace gapsim::test
