#include <gmock/gmock.h>

#include <cstdlib>

#include "sim/base/files.hpp"
#include "sim/convert/convert.hpp"
#include "sim/generate/generate.hpp"
#include "sim/trace/trace_writer.hpp"
#include "tests/sim/convert/smpi.hpp"
#include "tests/support/records.hpp"

namespace gapsim {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* ping_pong =
    "0 compute 5000\n0 send 1 3 1000\n0 recv 1 4 1000\n"
    "1 irecv -555 3 1000\n1 compute 100\n1 wait -555 1 3\n1 sleep 2e-6\n1 send 0 4 1000\n";

class Writers : public testing::Test {
 protected:
  static double number_after(const std::string& text, const std::string& label) {
    const std::size_t start = text.find(label);
    return start == std::string::npos ? -1 : std::stod(text.substr(start + label.size()));
  }

  /// SMPI's prediction for "t", in seconds; negative if it does not reach the end.
  double smpi_replay(Rank ranks) {
    std::filesystem::remove_all(work_ / "text");
    remarks_ = convert(work_ / "t", work_ / "text", {.to = "ti"});
    const test::Transcript replay =
        test::smpirun(work_, "-np " + std::to_string(ranks) + " -replay text/index.txt");
    EXPECT_THAT(replay.err, Not(HasSubstr("Deadlock")));
    return number_after(replay.err, "Simulation time");
  }

  /// Two ranks with calls that neither format has.
  void write_awkward_trace() {
    constexpr CommunicatorId reversed{9};
    TraceWriter writer{work_ / "t", 2};
    writer.function("MPI_Any");
    const std::array<std::int64_t, 2> both{1, 2};
    for (const Rank rank : {0, 1}) {
      const Rank other = 1 - rank;
      const std::array<std::int64_t, 3> received{other, 5, 8};
      const std::array<std::int64_t, 4> neighbors{1, other, 16, other};
      writer.begin_rank(rank);
      writer.note(Communicator{reversed, {1, 0}});
      writer.append({.operation = Operation::agree, .bytes = 8_B});
      writer.append({.operation = Operation::sendrecv,
                     .peer = other,
                     .tag = 5,
                     .communicator = reversed,
                     .bytes = 8_B,
                     .values = received});
      writer.append({.function = writer.function("MPI_Ibcast"),
                     .operation = Operation::bcast,
                     .peer = 1,
                     .request = 1,
                     .communicator = reversed,
                     .bytes = 24_B});
      writer.append({.operation = Operation::put, .peer = other, .request = 2}, 1ms);
      writer.append({.operation = Operation::wait, .values = both});
      writer.append({.operation = Operation::neighbor_exchange, .values = neighbors});
      writer.append({.operation = Operation::allreduce, .communicator = CommunicatorId::self});
      writer.append({.operation = Operation::send, .peer = no_rank});
    }
    writer.commit();
  }

  test::Workspace work_;
  std::vector<std::string> remarks_;
};

TEST_F(Writers, SmpiTakesTheClosedFormTimeForAPingPong) {
  work_.write("t", ping_pong);
  // SMPI adds a header of 16 bytes, and prints whole microseconds.
  EXPECT_NEAR(smpi_replay(2), 5e-6 + 2e-6 + 2 * (20e-6 + 1016e-9), 0.6e-6);
}

TEST_F(Writers, EveryWorkloadReplaysInSmpiAndReadsBack) {
  for (const std::string_view workload : workload_names()) {
    SCOPED_TRACE(workload);
    std::filesystem::remove_all(work_ / "t");
    generate(workload, {.ranks = 6, .iterations = 2, .size = 64_B, .noise = 0.1}, work_ / "t");
    EXPECT_GT(smpi_replay(6), 30e-6);
    // These two come back as reduce_scatter, or without the size that their lists repeat.
    if (!workload.starts_with("reduce_scatter") && workload != "alltoallv") {
      for (const Rank rank : {0, 5}) {
        EXPECT_EQ(test::records_of(*open_trace(work_ / "text").trace, rank),
                  test::records_of(Trace{work_ / "t"}, rank));
      }
    }
  }
}

TEST_F(Writers, WhatTheTextCannotCarryIsUnfoldedOrSaid) {
  write_awkward_trace();
  EXPECT_GT(smpi_replay(2), 1e-3);
  EXPECT_THAT(remarks_, Contains("2 calls: one-sided communication is left out"));
  EXPECT_THAT(remarks_, Contains("2 calls: non-blocking collectives now block where they start"));
  const std::string root = read_text(work_ / "text/rank-1.txt", "text");
  EXPECT_THAT(root, testing::ContainsRegex("send 0 10737418[0-9]+ 24 6\n"));
  EXPECT_THAT(root, Not(HasSubstr("send 0 5 ")));  // That tag belongs to the world.
}

TEST_F(Writers, GoalStatesTheProgramsOrder) {
  work_.write("t", ping_pong);
  convert(work_ / "t", work_ / "t.goal");
  EXPECT_EQ(read_text(work_ / "t.goal", "schedule"), R"(num_ranks 2

rank 0 {
l1: calc 5000
l2: send 1000b to 1 tag 3
l2 requires l1
l3: recv 1000b from 1 tag 4
l3 requires l2
}

rank 1 {
l1: recv 1000b from -1 tag 3
l2: calc 100
l2 irequires l1
l3: calc 2000
l3 requires l2
l3 requires l1
l4: send 1000b to 0 tag 4
l4 requires l3
}
)");
}

TEST_F(Writers, GoalOverlapsANonBlockingCollectiveWithComputation) {
  TraceWriter writer{work_ / "t", 2};
  writer.function("MPI_Any");
  const std::array<std::int64_t, 1> first{1};
  for (const Rank rank : {0, 1}) {
    writer.begin_rank(rank);
    writer.append({.operation = Operation::bcast, .peer = 0, .request = 1, .bytes = 8_B}, 1ns);
    writer.append({.operation = Operation::wait, .values = first}, 3ns);
    writer.append({}, 4ns);
  }
  writer.commit();
  convert(work_ / "t", work_ / "t.goal");
  EXPECT_THAT(read_text(work_ / "t.goal", "schedule"),
              testing::EndsWith("l2 requires l1\nl3: calc 3\nl3 requires l1\n"
                                "l4: calc 4\nl4 requires l3\nl4 requires l2\n}\n"));
}

class LogGopSim : public Writers {
 protected:
  void SetUp() override {
    if (std::getenv("GAPSIM_LOGGOPSIM") == nullptr) {
      GTEST_SKIP() << "GAPSIM_LOGGOPSIM does not name the directory of LogGOPSim and txt2bin";
    }
  }

  /// For "t", which it uses up, in nanoseconds.
  double predict(const std::string& costs = "-o 1500 -g 1000 -G 1") {
    convert(work_ / "t", work_ / "t.goal");
    std::filesystem::remove_all(work_ / "t");
    const test::Transcript run = work_.run(
        "PATH=$GAPSIM_LOGGOPSIM:$PATH; txt2bin -i t.goal -o t.bin && "
        "LogGOPSim -f t.bin -L 2500 -O 0 --batchmode " +
        costs);
    return number_after(run.out.substr(run.out.find("Maximum")), ":");
  }
};

TEST_F(LogGopSim, TakesTheClosedFormTimes) {
  const auto message = [](int size) { return 2 * 1500 + 2500 + (size - 1); };
  work_.write("t", ping_pong);
  EXPECT_EQ(predict(), 5000 + 2000 + 2 * message(1000));
  generate("bcast", {.ranks = 32, .iterations = 1, .size = 1_B}, work_ / "t");
  EXPECT_EQ(predict(), 10000 + 5 * message(1));
  write_awkward_trace();
  EXPECT_GT(predict(), 1e6);
}

// LogGOPSim charges a receiver when a message arrives, and gapsim when it is received. Without such
// charges the models are the same.
TEST_F(LogGopSim, AgreesWithGapsimWhenOnlyLatencyCosts) {
  work_.write("p.yaml",
              "nodes: {count: 24, cores: 1}\n"
              "network: {L: 2500ns, o: 0ns, g: 0ns, G: 0ns/B, eager_limit: 64KiB}\n");
  for (const char* workload : {"sweep", "halo", "random", "all-to-all", "allreduce", "gather"}) {
    generate(workload, {.ranks = 24, .noise = 0.5, .seed = 3}, work_ / "t");
    const std::string own = work_.run("gapsim simulate --platform p.yaml t --json").out;
    EXPECT_NEAR(predict("-o 0 -g 0 -G 0"), 1e9 * number_after(own, "\"predicted_seconds\":"), 0.5)
        << workload;
  }
}

TEST_F(Writers, AFailureLeavesEarlierOutputAlone) {
  work_.write("t.goal", "earlier");
  work_.write("text/notes", "mine");
  work_.write("bad", "0 init\n0 explode\n");
  work_.write("good", ping_pong);
  const std::map<std::string, std::string> cases{{"bad -o t.goal", "bad:2"},
                                                 {"bad -o t", "bad:2"},
                                                 {"good -o text --to ti", "exists already"},
                                                 {"good -o good --to goal", "is the input"},
                                                 {"good -o t --to gaol", "did you mean 'goal'?"}};
  for (const auto& [arguments, cause] : cases) {
    const test::Transcript refusal = work_.run("gapsim convert " + arguments);
    EXPECT_EQ(refusal.status, 2);
    EXPECT_THAT(refusal.err, HasSubstr(cause));
  }
  EXPECT_EQ(work_.run("ls; cat t.goal text/*").out, "bad\ngood\nt.goal\ntext\nearliermine");
}

}  // namespace
}  // namespace gapsim
