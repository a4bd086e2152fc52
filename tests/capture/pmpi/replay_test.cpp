// Real programs, from capture to prediction.

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "sim/base/files.hpp"
#include "tests/capture/pmpi/job.hpp"

namespace gapsim::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using RealReplay = Job;

TEST_F(RealReplay, SplitWithReversedKeys) {
  capture_case(4, "reversed_split");
  EXPECT_EQ(traffic(), (TrafficMatrix{{{2, 0}, {1, 16000}}}));
  EXPECT_THAT(calls(0), Contains("MPI_Recv from=2 tag=0 bytes=16000 comm=new"));
  EXPECT_EQ(simulate("--set network.G=1ms/B --per-rank "
                     "| jq -c '[.slowest_ranks[] | select(.end_seconds > 8) | .rank] | sort'")
                .out,
            "[0,2]\n");
  expect_replays();
}

TEST_F(RealReplay, SpawnedWorkersJoinTheTrace) {
  capture_case(1, "spawn");
  EXPECT_EQ(trace().ranks(), 4);
  EXPECT_EQ(trace().launched_ranks(), 1);
  EXPECT_TRUE(trace().complete());
  EXPECT_THAT(
      calls(0),
      ElementsAre("MPI_Comm_spawn delay ns", "MPI_Comm_spawn comm=new continued",
                  "MPI_Scatter root=0 bytes=4000 comm=new", "MPI_Gather root=0 bytes=4000 comm=new",
                  "MPI_Intercomm_merge comm=new", "MPI_Bcast root=3 bytes=4 comm=new",
                  "MPI_Comm_free", "MPI_Comm_disconnect comm=new"));
  EXPECT_EQ(calls(3).at(0), "MPI_Init comm=new continued");
  EXPECT_EQ(calls(3).at(1), "MPI_Barrier comm=new");
  // Three shares of 4,000 bytes leave the parent and three return; a fourth would add 4,000 s.
  const Transcript parent = simulate(
      "--set 'network.send_overhead=1us + 1s/B' --per-rank "
      "| jq '.slowest_ranks[] | select(.rank == 0) | .communicating_seconds'");
  EXPECT_NEAR(std::stod(parent.out), 24000, 200);
  expect_replays();
}

TEST_F(RealReplay, TestLoopShrinksWithTheNetwork) {
  capture_case(2, "test_loop");
  // 16,000 bytes take 16 s and 1.6 s, which dwarfs whatever the recording took.
  EXPECT_NEAR(predicted_seconds("--set network.G=1ms/B"), 16, 0.5);
  EXPECT_NEAR(predicted_seconds("--set network.G=100us/B"), 1.6, 0.5);
}

TEST_F(RealReplay, NonBlockingCollectiveOverlapsAsTheProgressRuleAllows) {
  capture_case(4, "overlap");
  const auto with = [&](const std::string& settings) {
    return predicted_seconds("--set network.progress=" + settings);
  };
  // Of its two rounds, the first is sent when it starts. The second needs progress.
  const double computation = with("background");
  EXPECT_NEAR(with("background --set network.L=50ms"), computation, 0.001);
  EXPECT_NEAR(with("in-calls --set network.L=50ms"), computation + 0.05, 0.001);
}

TEST_F(RealReplay, LowerEagerLimitUncoversADeadlock) {
  capture_case(2, "head_to_head");
  EXPECT_EQ(simulate().status, 0);
  const Transcript stuck = simulate("--set network.eager_limit=8B");
  EXPECT_EQ(stuck.status, 3);
  EXPECT_THAT(stuck.err,
              testing::AllOf(HasSubstr("rank 0"), HasSubstr("rank 1"), HasSubstr("MPI_Send")));

  fs::remove(*this / "trace/rank-1.blocks");
  const Transcript cut = simulate();
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.err, HasSubstr("rank-1.blocks"));
}

class RandomProgram : public Job, public testing::WithParamInterface<int> {
 protected:
  [[nodiscard]] std::string family() const override {
    return GetParam() % 4 == 0 ? "mpich" : "openmpi";
  }
};

TEST_P(RandomProgram, HasTheExpectedCountsAndReplays) {
  const int seed = GetParam();
  // MPICH never yields, so it gets no more ranks than small machines have cores.
  const int ranks = family() == "mpich" ? 2 : 2 + seed % 5;
  capture_case(ranks, fmt::format("random_program {} 300", seed));

  std::map<std::string, std::uint64_t> expected{{"MPI_Init", ranks}, {"MPI_Finalize", ranks}};
  TrafficMatrix messages;
  for (Rank rank = 0; rank < ranks; ++rank) {
    std::ifstream in{*this / fmt::format("expected-{}", rank)};
    for (std::string kind, what; in >> kind >> what;) {
      if (std::uint64_t bytes = 0; kind == "message" && in >> bytes) {
        Traffic& pair = messages[{rank, std::stoi(what)}];
        pair = {pair.messages + 1, pair.bytes + bytes};
      } else {
        ++expected[what];
      }
    }
  }
  std::map<std::string, std::uint64_t> counted = call_counts();
  for (const char* polled : {"MPI_Testall", "MPI_Testany", "MPI_Iprobe"}) {
    counted.erase(polled);
  }
  EXPECT_EQ(counted, expected);
  EXPECT_EQ(traffic(), messages);
  expect_replays();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, testing::Range(1, 13));

class Application : public Job {
 protected:
  /// Captures the command, while Open MPI counts the same messages in its own way. It counts
  /// those of its linear all-to-alls as the program's, so it is told to use the pairwise ones.
  Transcript capture_monitored(int ranks, const std::string& command) const {
    Transcript transcript =
        capture(mpirun(ranks) +
                "--mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 "
                "--mca pml_monitoring_filename counts --mca coll_tuned_use_dynamic_rules 1 "
                "--mca coll_tuned_alltoall_algorithm 2 --mca coll_tuned_alltoallv_algorithm 2 " +
                command);
    EXPECT_EQ(transcript.status, 0) << transcript.err;
    TrafficMatrix monitored;
    std::istringstream lines{run("cat counts.*.prof | grep ^E").out};
    for (std::string line; std::getline(lines, line);) {
      std::pair<Rank, Rank> pair;
      Traffic counted;
      std::string word;
      std::istringstream{line} >> word >> pair.first >> pair.second >> counted.bytes >> word >>
          counted.messages;
      monitored[pair] = counted;
    }
    EXPECT_THAT(monitored, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(traffic(), monitored);
    return transcript;
  }
};

class Lammps : public Application,
               public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(Lammps, KeepsItsResultsAndReplays) {
  const auto& [example, ranks] = GetParam();
  const fs::path folder = "/usr/share/lammps/examples/" + example;
  if (!fs::exists(folder)) {
    GTEST_SKIP() << "lammps-examples is not installed";
  }
  run(fmt::format("cp {0}/data.* . ; sed -E 's/^run.*/run 20/' {0}/in.{1} > input", folder.string(),
                  example));
  const std::string thermodynamics =
      "sed -n '/Step/,/^Loop time/p' log | grep -v 'Loop time\\|CPU'";
  ASSERT_EQ(run(mpirun(ranks) + "lmp -in input -log log").status, 0);
  const std::string plain = run(thermodynamics + " && rm log").out;
  capture_monitored(ranks, "lmp -in input -log log");
  EXPECT_GT(plain.size(), 100);
  EXPECT_EQ(run(thermodynamics).out, plain);
  expect_replays();
}

// A liquid, a fracture in two dimensions, long-range forces by FFT, load balancing, rigid bodies.
INSTANTIATE_TEST_SUITE_P(Examples, Lammps,
                         testing::Combine(testing::Values("melt", "crack", "peptide", "balance",
                                                          "rigid"),
                                          testing::Values(2, 4)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", std::get<0>(test.param),
                                              std::get<1>(test.param));
                         });

class Hpcc : public Application, public testing::WithParamInterface<int> {};

TEST_P(Hpcc, PassesItsOwnChecksAndReplays) {
  const fs::path sample = "/usr/share/doc/hpcc/examples/_hpccinf.txt";
  if (!fs::exists(sample)) {
    GTEST_SKIP() << "hpcc is not installed";
  }
  const int ranks = GetParam();
  run(fmt::format("sed -E 's/^1000( +Ns)/200\\1/; s/^2( +Ps)/{}\\1/' {} > hpccinf.txt", ranks / 2,
                  sample.string()));
  capture_monitored(ranks, "hpcc");
  const std::string report = read_text(*this / "hpccoutf.txt", "report");
  EXPECT_THAT(report, HasSubstr("\nSuccess=1\n"));
  EXPECT_THAT(report, HasSubstr("\nMPIRandomAccess_Errors=0\n"));
  EXPECT_THAT(report, testing::Not(HasSubstr("FAILED")));
  expect_replays();
}

INSTANTIATE_TEST_SUITE_P(Ranks, Hpcc, testing::Values(2, 4));

}  // namespace
}  // namespace gapsim::test
