#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Semantics = OnEveryModel;
INSTANTIATE_TEST_SUITE_P(, Semantics, every_model, model_name);

constexpr Duration control = one_way(0_B);
constexpr CommunicatorId other_communicator{77};

Platform without_background_progress(std::vector<std::string> overrides = {}) {
  overrides.emplace_back("network.progress=in-calls");
  return textbook(overrides);
}

TEST_P(Semantics, TagsAndCommunicatorsKeepMessagesApart) {
  Program program{2};
  program.note(Communicator{other_communicator, {1, 0}});
  const Call send{.operation = Operation::send, .peer = 1, .communicator = other_communicator};
  program[0].call("MPI_Send", send).send(1, 1_B, 5).compute(1ms).send(1, 1_B);
  program[1].recv(0).compute(1ms).recv(0, 5);
  EXPECT_THAT(run(program).time, about(gap + overhead + 2ms + control + overhead));
}

TEST_P(Semantics, AWaitLeavesOtherRequestsPending) {
  Program program{2};
  program[0].send(1, 1_B, 1).compute(1ms).send(1, 1_B, 2);
  program[1].irecv(1, 0, 1_B, 1).irecv(2, 0, 1_B, 2).wait({1}).wait({1}).compute(2ms).wait({1, 2});
  EXPECT_THAT(run(program).time, about(control + 2ms + overhead));
}

TEST_P(Semantics, ASynchronousSendWaitsForItsReceiveAndABufferedOneNever) {
  Program program{3};
  program[0].send(2, 1_B, 0, Flag::synchronous);
  program[1].send(2, large, 0, Flag::buffered);
  program[2].compute(1ms).recv(0).recv(1);
  const Prediction prediction = run(program, without_background_progress());
  EXPECT_THAT(prediction.ranks[0].end, about(1ms + control));
  EXPECT_EQ(prediction.ranks[0].waiting, 1ms);
  EXPECT_EQ(prediction.ranks[1].end, overhead);
  EXPECT_GT(prediction.ranks[2].end, 1ms + wire(large));
}

TEST_P(Semantics, AHandshakeWaitsForTheSenderToEnterMpi) {
  Program program{2};
  program[0].isend(1, 1, large).compute(5ms).wait({1});
  program[1].recv(0);
  EXPECT_THAT(run(program).ranks[1].end, about(2 * control + one_way(large)));
  EXPECT_THAT(run(program, without_background_progress()).ranks[1].end,
              about(overhead + 5ms + overhead + one_way(large)));
  EXPECT_THAT(run(program, without_background_progress({"network.rendezvous=get"})).ranks[1].end,
              about(control + one_way(large)));
}

TEST_P(Semantics, APollIsAChanceToMakeProgress) {
  Program program{2};
  program[0].isend(1, 1, large).compute(1ms);
  program[0].call("MPI_Test", {.operation = Operation::poll}, {1000}).compute(4ms).wait({1});
  program[1].recv(0);
  EXPECT_THAT(run(program, without_background_progress()).ranks[1].end,
              about(overhead + 1ms + overhead + one_way(large)));
}

TEST_P(Semantics, AReplyQueuesBehindDataToTheSamePeer) {
  // Rank 1 has seen rank 0's request while it waited for rank 2, so it replies before it asks, and
  // rank 0's own reply then stands behind rank 0's data.
  Program program{3};
  program[0].sendrecv(1, 1, large);
  program[1].recv(2).sendrecv(0, 0, large);
  program[2].compute(100us).send(1, 1_B);
  EXPECT_THAT(run(program, without_background_progress()).time, about(2 * wire(large), 250us));

  Program together{2};
  together[0].sendrecv(1, 1, large);
  together[1].sendrecv(0, 0, large);
  EXPECT_THAT(run(together, without_background_progress()).time,
              about(2 * control + one_way(large)));
}

TEST_P(Semantics, ASendAboveTheInlineLimitWaitsUntilItsReceiverIsInMpi) {
  Program program{2};
  program[0].send(1, 257_B);
  program[1].compute(1ms).call("MPI_Iprobe", {.operation = Operation::poll}, {1});
  program[1].compute(1ms).recv(0);
  EXPECT_THAT(run(program, without_background_progress({"network.inline_limit=256B"})).ranks[0].end,
              about(1ms + overhead + latency));
}

TEST_P(Semantics, AProbeWaitsForTheEnvelopeAndLeavesTheMessage) {
  const Call probe{.operation = Operation::probe, .peer = 0};
  Program program{2};
  program[0].send(1, large);
  program[1].call("MPI_Probe", probe).call("MPI_Probe", probe).compute(1ms).recv(0);
  EXPECT_THAT(run(program).time,
              about(overhead + latency + 1ms + overhead + control + one_way(large)));
}

TEST_P(Semantics, AMatchedProbeTakesTheMessage) {
  Program program{2};
  program[0].send(1, 1_B).compute(1ms).send(1, 1_B);
  program[1].call("MPI_Mprobe", {.operation = Operation::probe, .peer = 0, .request = 1});
  program[1].recv(0).wait({1});
  EXPECT_THAT(run(program).time, about(overhead + 1ms + control + overhead));
}

TEST_P(Semantics, CancelledAndFreedRequestsHoldNobodyUp) {
  Program program{2};
  program[0].isend(1, 1, large).call("MPI_Request_free", {.operation = Operation::release}, {1});
  program[1].call(
      "MPI_Irecv",
      {.operation = Operation::receive, .flags = Flag::cancelled, .peer = 0, .request = 1});
  program[1].wait({1}).recv(0);
  const Prediction prediction = run(program, without_background_progress());
  EXPECT_EQ(prediction.ranks[0].end, overhead);
  EXPECT_THAT(prediction.ranks[1].end, about(2 * control + one_way(large)));
}

TEST_P(Semantics, AnOpenWildcardTakesWhatWasSentFirst) {
  Program program{3};
  program[0].compute(2ms).send(2, 1_B, 4);
  program[1].compute(1ms).send(2, 1_B, 5);
  program[2].call("MPI_Probe", {.operation = Operation::probe, .peer = any_rank, .tag = any_tag});
  program[2].recv(any_rank, any_tag).compute(5ms).recv(0, any_tag);
  EXPECT_THAT(run(program).time, about(1ms + control + 5ms + overhead));
}

TEST_P(Semantics, ACollectiveDelaysOnlyItsOwnCommunicator) {
  Program program{4};
  program.note(Communicator{other_communicator, {2, 0}});
  const Call bcast{
      .operation = Operation::bcast, .peer = 2, .communicator = other_communicator, .bytes = 1_B};
  program[2].compute(1ms).call("MPI_Bcast", bcast);
  program[0].call("MPI_Bcast", bcast);
  const Prediction prediction = run(program);
  EXPECT_THAT(prediction.ranks[0].end, about(1ms + control));
  EXPECT_EQ(prediction.ranks[1].end, 0s);
}

TEST_P(Semantics, ANonBlockingCollectiveOverlapsOnlyAsTheProgressRuleAllows) {
  Program program{8};
  for (RankScript& rank : program) {
    rank.call("MPI_Ibarrier", {.operation = Operation::barrier, .request = 1});
    rank.compute(1ms).wait({1});
  }
  EXPECT_THAT(run(program).time, about(overhead + 1ms));
  EXPECT_THAT(run(program, without_background_progress()).time,
              about(overhead + 1ms + 2 * control));
}

TEST_P(Semantics, NeighborsExchangeWithEachOther) {
  Program program{3};
  const Call exchange{.operation = Operation::neighbor_exchange};
  program[0].call("MPI_Neighbor_alltoall", exchange, {2, no_rank, 8, 1, 1001, no_rank});
  program[1].call("MPI_Neighbor_alltoall", exchange, {0, 0});
  program[2].compute(1us).call("MPI_Neighbor_alltoall", exchange, {0});
  const Prediction prediction = run(program);
  EXPECT_EQ(prediction.ranks[1].end, one_way(1001_B));
  EXPECT_EQ(prediction.ranks[2].end, 1us);
}

TEST_P(Semantics, OneSidedTransfersCompleteAtTheFlush) {
  const Call flush{.operation = Operation::flush, .peer = 1};
  const Call put{.operation = Operation::put, .peer = 1, .bytes = 10'001_B};
  const Call get{.operation = Operation::get, .peer = 1, .bytes = 10'001_B};
  Program putting{2};
  putting[0].call("MPI_Put", put).call("MPI_Win_flush", flush);
  putting[1].compute(1ms);
  EXPECT_THAT(run(putting).ranks[0].end, about(2 * (overhead + latency) + wire(put.bytes)));
  EXPECT_THAT(run(putting, without_background_progress()).ranks[0].end,
              about(1ms + overhead + latency));

  Program getting{2};
  getting[0].call("MPI_Get", get).call("MPI_Win_flush", flush);
  EXPECT_THAT(run(getting).ranks[0].end, about(control + one_way(get.bytes)));
}

TEST_P(Semantics, AnExposureEndsAfterTheOriginsTransfers) {
  Program program{2};
  program[0].call("MPI_Win_start", {.operation = Operation::access}, {1});
  program[0].call("MPI_Put", {.operation = Operation::put, .peer = 1, .bytes = large});
  program[0].call("MPI_Win_complete", {.operation = Operation::end_access}, {1});
  program[1].compute(1ms).call("MPI_Win_post", {.operation = Operation::expose}, {0});
  program[1].call("MPI_Win_wait", {.operation = Operation::end_exposure}, {0});
  EXPECT_THAT(run(program).time,
              about(1ms + control + 2 * (overhead + latency) + wire(large) + control));
}

TEST_P(Semantics, AThreadsFenceLetsAnotherThreadsReceiveGoFirst) {
  Program program{2};
  program[0].call("MPI_Win_fence", {.operation = Operation::fence, .peer = any_rank, .request = 1});
  program[0].recv(1).wait({1});
  program[1].call("MPI_Win_fence", {.operation = Operation::fence, .peer = any_rank}).send(0, 1_B);
  EXPECT_THAT(run(program).time, about(2 * control));
}

TEST_P(Semantics, FileAccessesShareTheStorageOrKeepTheirRecordedTime) {
  Program program{4};
  for (RankScript& rank : program) {
    rank.call("MPI_File_write",
              {.operation = Operation::file_write,
               .communicator = CommunicatorId::self,
               .bytes = 1'000'000_B},
              {7'000'000});
  }
  const Prediction recorded = run(program);
  EXPECT_EQ(recorded.time, 7ms);
  ASSERT_EQ(recorded.as_recorded.size(), 1);
  EXPECT_EQ(recorded.as_recorded[0].calls, 4);
  const Prediction stored =
      run(program, textbook({"storage.latency=1ms", "storage.bandwidth=1GB/s"}));
  EXPECT_THAT(stored.ranks[0].idle, about(5ms));
  EXPECT_TRUE(stored.as_recorded.empty());
}

TEST_P(Semantics, APhaseCanBeSimulatedAlone) {
  Program program{2};
  for (const int phase : {1, 2, 1}) {
    for (RankScript& rank : program) {
      rank.call("MPI_Pcontrol", {.operation = Operation::phase, .tag = phase});
      rank.compute(phase * 1ms).call("MPI_Barrier", {.operation = Operation::barrier});
    }
  }
  const auto alone = [&](int phase) {
    return predict(program, textbook(), {.network = GetParam(), .phase = phase}).time;
  };
  EXPECT_THAT(alone(1), about(2 * (1ms + control)));
  EXPECT_THAT(alone(2), about(2ms + control));
  EXPECT_THAT(input_error([&] { alone(3); }), HasSubstr("no phase 3"));
}

TEST_P(Semantics, ADeadlockNamesItsCycle) {
  Program program{4};
  program[0].recv(1);
  for (Rank rank = 1; rank < 4; ++rank) {
    program[rank].send(rank % 3 + 1, 100_B, 9).recv((rank + 1) % 3 + 1, 9);
  }
  program[1].send(0, 1_B);
  EXPECT_GT(run(program).time, 0s);
  try {
    run(program, textbook({"network.eager_limit=64B"}));
    ADD_FAILURE() << "it finished";
  } catch (const Deadlock& deadlock) {
    EXPECT_THAT(deadlock.cycle(), testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(deadlock.what(),
                AllOf(HasSubstr("rank 3 waits in MPI_Send (record 1) for rank 1 to receive 100 B "
                                "with tag 9"),
                      HasSubstr("raise eager_limit to 100B")));
  }
}

TEST_P(Semantics, ACallThatIsNeverMatchedIsNamed) {
  Program program{2};
  program[0].call("MPI_Ibarrier", {.operation = Operation::barrier, .request = 1}).wait({1});
  EXPECT_THAT([&] { run(program); },
              testing::ThrowsMessage<Deadlock>(
                  HasSubstr("rank 0 waits in MPI_Waitall (record 2) for rank 1 to take part, which "
                            "has finished")));
}

TEST_P(Semantics, ARunBeyondTheClockIsRefused) {
  Program program{1};
  program[0].compute(24h * 40).wait({}).compute(24h * 40);
  EXPECT_THAT(input_error([&] { run(program); }), HasSubstr("53 days"));
}

}  // namespace
}  // namespace gapsim::test
