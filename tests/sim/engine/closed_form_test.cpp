#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

using ClosedForm = OnEveryModel;
INSTANTIATE_TEST_SUITE_P(, ClosedForm, every_model, model_name);

Program one_message(Bytes size) {
  Program program{2};
  program[0].send(1, size);
  program[1].recv(0);
  return program;
}

TEST_P(ClosedForm, OneMessage) {
  for (const Bytes size : {0_B, 1_B, 1001_B, eager_limit}) {
    const Prediction prediction = run(one_message(size));
    EXPECT_EQ(prediction.time.count(), one_way(size).count());
    EXPECT_EQ(prediction.ranks[0].end, overhead);
  }
}

TEST_P(ClosedForm, AHandshakeAddsARoundTrip) {
  const Bytes size = eager_limit + 1_B;
  EXPECT_THAT(run(one_message(size)).time, about(2 * one_way(0_B) + one_way(size)));
  EXPECT_THAT(run(one_message(size), textbook({"network.rendezvous=get"})).ranks[1].end,
              about(one_way(0_B) + one_way(size)));
}

TEST_P(ClosedForm, ALoneMessageTakesThePlatformsOneWayTime) {
  for (const char* cores : {"nodes.cores=1", "nodes.cores=2"}) {
    for (const char* kind : {"network.rendezvous=put", "network.rendezvous=get"}) {
      const Platform platform = textbook({cores, kind, "network.progress=in-calls",
                                          "network.inline_limit=256B", "network.burst=3000B"});
      for (const Bytes size : {8_B, 2500_B, 9000_B, large}) {
        EXPECT_THAT(run(one_message(size), platform).ranks[1].end,
                    about(platform.between_nodes.one_way_time(size)))
            << cores << ' ' << kind << ' ' << count(size);
      }
    }
  }
}

TEST_P(ClosedForm, MessagesInARowPayTheLatencyOnce) {
  constexpr int messages = 200;
  for (const Bytes size : {1_B, 10'001_B}) {
    Program program{2};
    for (int i = 0; i < messages; ++i) {
      program[0].send(1, size);
      program[1].recv(0);
    }
    const Duration spacing = gap + wire(size);
    const Prediction prediction = run(program);
    EXPECT_THAT(prediction.time, about((messages - 1) * spacing + one_way(size), 1ns));
    EXPECT_THAT(prediction.ranks[0].end, about((messages - 1) * spacing + overhead));
    EXPECT_THAT(run(program, textbook({"network.o=50us"})).time,
                about((messages + 1) * 50us + latency + wire(size), 1ns));
  }
}

TEST_P(ClosedForm, APipelineFillsAndThenDeliversAtItsSlowestStage) {
  constexpr int ranks = 6;
  constexpr int blocks = 100;
  constexpr auto work = 40us;
  Program program{ranks};
  for (Rank rank = 0; rank < ranks; ++rank) {
    for (int block = 0; block < blocks; ++block) {
      program[rank].recv(rank == 0 ? no_rank : rank - 1).compute(work);
      program[rank].send(rank + 1 == ranks ? no_rank : rank + 1, 5001_B);
    }
  }
  EXPECT_THAT(run(program).time, about(ranks * work + (ranks - 1) * one_way(5001_B) +
                                       (blocks - 1) * (work + 2 * overhead)));
}

TEST_P(ClosedForm, AWavefrontCrossesTheGrid) {
  constexpr int columns = 5;
  constexpr int rows = 4;
  constexpr int blocks = 30;
  constexpr auto work = 40us;
  Program program{columns * rows};
  for (Rank rank = 0; rank < columns * rows; ++rank) {
    const int x = rank % columns;
    const int y = rank / columns;
    for (int block = 0; block < blocks; ++block) {
      program[rank].recv(x == 0 ? no_rank : rank - 1).recv(y == 0 ? no_rank : rank - columns);
      program[rank].compute(work).send(x + 1 == columns ? no_rank : rank + 1, 1_B);
      program[rank].send(y + 1 == rows ? no_rank : rank + columns, 1_B);
    }
  }
  // With no overhead or gap, the front takes a hop per diagonal and the rest follow block by block.
  constexpr int hops = columns + rows - 2;
  EXPECT_THAT(run(program, textbook({"network.o=0s", "network.g=0s"})).time,
              about((hops + blocks) * work + hops * latency));
}

TEST_P(ClosedForm, ABinomialTreeTakesAMessagePerLevel) {
  for (const int levels : {1, 3, 6}) {
    Program program{1 << levels};
    for (RankScript& rank : program) {
      rank.call("MPI_Bcast", {.operation = Operation::bcast, .peer = 1, .bytes = 5001_B});
    }
    EXPECT_THAT(run(program).time, about(levels * one_way(5001_B)));
  }
}

TEST_P(ClosedForm, ARingAllgatherTakesAMessagePerMember) {
  Program program{40};
  for (RankScript& rank : program) {
    rank.call("MPI_Allgather", {.operation = Operation::allgather, .bytes = 5001_B});
  }
  EXPECT_THAT(run(program).time, about(39 * one_way(5001_B), 1ns));
}

TEST_P(ClosedForm, TheTimeSplitsIntoComputingWaitingAndCommunicating) {
  Program program{2};
  program[0].compute(100us).send(1, 1001_B);
  program[1].compute(30us).recv(0);
  const Prediction prediction = run(program);
  EXPECT_EQ(prediction.ranks[1].computing, 30us);
  EXPECT_EQ(prediction.ranks[1].waiting, 70us);
  EXPECT_EQ(prediction.ranks[1].communicating, one_way(1001_B));
  EXPECT_THAT(prediction.slowest(1), testing::ElementsAre(0));
}

TEST_P(ClosedForm, AFasterNodeComputesSooner) {
  Program program{1};
  program[0].compute(100us);
  EXPECT_EQ(run(program, textbook({"nodes.speed=4x"})).time, 25us);
}

class Contention : public OnEveryModel {
 protected:
  static constexpr Bytes size = 60'001_B;

  /// The time when `sharers` messages share a link; `loggp` knows nothing of that.
  static Duration shared(int sharers) {
    return one_way(size) + (GetParam() == NetworkModel::loggp ? 0 : sharers - 1) * wire(size);
  }

  static Program pairs(int count) {
    Program program{2 * count};
    for (Rank rank = 0; rank < count; ++rank) {
      program[rank].send(rank + count, size);
      program[rank + count].recv(rank);
    }
    return program;
  }
};
INSTANTIATE_TEST_SUITE_P(, Contention, every_model, model_name);

TEST_P(Contention, AnIncastSharesTheIncomingLink) {
  Program program{5};
  for (Rank rank = 1; rank < 5; ++rank) {
    program[rank].send(0, size);
    program[0].recv(rank);
  }
  EXPECT_THAT(run(program).time, about(shared(4) + 3 * overhead));
}

TEST_P(Contention, RanksOfANodeShareItsInterface) {
  EXPECT_THAT(run(pairs(3), textbook({"nodes.cores=3"})).time, about(shared(3)));
}

TEST_P(Contention, UnrelatedPairsAndOppositeDirectionsShareNothing) {
  EXPECT_THAT(run(pairs(4)).time, about(one_way(size)));
  Program program{2};
  program[0].sendrecv(1, 1, size);
  program[1].sendrecv(0, 0, size);
  EXPECT_THAT(run(program).time, about(one_way(size)));
}

TEST_P(Contention, ALateFlowSharesOnlyWhatIsLeft) {
  Program program{3};
  program[1].send(0, size);
  program[2].compute(20us).send(0, size);
  program[0].recv(1).compute(1ms);
  // The first runs alone for 20 us, and then at half speed for its other 40.
  EXPECT_THAT(run(program).time,
              about(one_way(size) + (GetParam() == NetworkModel::loggp ? 0us : 40us) + 1ms));
}

TEST_P(Contention, AMessageToOneselfIsACopyThatLeavesTheInterfaceFree) {
  Program program{2};
  program[0].send(0, large).send(1, 1_B).recv(0);
  program[1].recv(0);
  const Duration copy = overhead + TimePerByte{100} * large;
  EXPECT_THAT(run(program, textbook({"self_copy=10GB/s"})).time, about(copy + one_way(1_B)));
}

TEST_P(Contention, PairsShareAFatTreesUplink) {
  const Platform platform = parse_platform(
      "nodes: {count: 8, cores: 1}\nnetwork: {L: 10us, o: 2us, g: 3us, G: 1ns/B}\n"
      "topology: {kind: fat-tree, down: [4, 2], up: [1, 1]}\n");
  EXPECT_THAT(run(pairs(4), platform).time, about(shared(4)));
}

TEST_P(Contention, StreamsShareTheOutgoingLinkButKeepEachConnectionInOrder) {
  Program program{3};
  program[0].send(1, size).send(1, 1_B).send(2, size);
  program[1].recv(0).recv(0);
  program[2].recv(0);
  const Prediction prediction = run(
      program,
      textbook({"network.streams=8", "network.send_buffer=1MiB", "network.o=0s", "network.g=0s"}));
  EXPECT_THAT(prediction.ranks[1].end,
              about(latency + (GetParam() == NetworkModel::loggp ? 1 : 2) * wire(size)));
  EXPECT_THAT(prediction.ranks[2].end, about(latency + 2 * wire(size)));
  EXPECT_EQ(prediction.ranks[0].end, 0s);
}

}  // namespace
}  // namespace gapsim::test
