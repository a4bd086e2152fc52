#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Simulate : public testing::Test {
 protected:
  void SetUp() override {
    here.write("cluster.yaml",
               "nodes: {count: 2, cores: 1}\n"
               "network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}\n");
    here.write("exchange.txt",
               "0 compute 10000\n0 send 1 0 1001\n0 recv 1 0 1001\n"
               "1 send 0 0 1001\n1 recv 0 0 1001\n");
    ASSERT_EQ(here.run("gapsim convert exchange.txt --from ti -o trace").status, 0);
  }

  void expect_refusal(std::string_view command,
                      const testing::Matcher<std::string>& message) const {
    const test::Transcript run = here.run(command);
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_EQ(run.out, "") << command;
    EXPECT_THAT(run.err, AllOf(message, HasSubstr("\n  fix: "))) << command;
  }

  test::Workspace here;
};

TEST_F(Simulate, PrintsTheTimeItsSplitAndTheSlowestRanks) {
  const test::Transcript run = here.run("simulate --platform cluster.yaml trace/");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  EXPECT_EQ(run.out, R"(Predicted time  15.6 us
Ranks           2, filling nodes in order
Platform        cluster.yaml, network model links

The mean rank
  computing         5 us  35.0%
  communicating  5.05 us  35.3%
  waiting        4.25 us  29.7%

The slowest ranks
  rank  node    ends at  computing  communicating  waiting
     0  node-0    13 us      10 us           3 us      0 s
     1  node-1  15.6 us        0 s         7.1 us   8.5 us
)");
}

TEST_F(Simulate, TakesOverridesAndPrintsJson) {
  const test::Transcript run = here.run(
      "gapsim simulate --set network.L=12.5us --set network.o=2us trace --platform cluster.yaml "
      "--network simgrid --json | jq -c '[.ranks, (.predicted_seconds * 1e9 | round), .network]'");
  EXPECT_EQ(run.out, "[2,26600,\"simgrid\"]\n");
}

TEST_F(Simulate, ADeadlockExitsWith3) {
  const test::Transcript run =
      here.run("simulate -p cluster.yaml trace --set network.eager_limit=1kB");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err,
              AllOf(StartsWith("trace: deadlock: a cycle of 2 ranks"),
                    HasSubstr("rank 0 waits in MPI_Send"), HasSubstr("rank 1 waits in MPI_Send")));
}

TEST_F(Simulate, BadInputExitsWith2AndNamesFileLineCauseAndFix) {
  expect_refusal("simulate -p cluster.yaml absent/", HasSubstr("absent/: error: no such"));
  expect_refusal("simulate -p absent.yaml trace", HasSubstr("absent.yaml: error: cannot read"));
  expect_refusal("simulate -p cluster.yaml trace --network link", HasSubstr("'links'?"));
  expect_refusal(
      "sed s/eager_limit/eager_limt/ cluster.yaml >typo.yaml; simulate -p typo.yaml trace",
      AllOf(StartsWith("typo.yaml:2: error: "), HasSubstr("'eager_limit'?")));
  expect_refusal("sed s/2.5us/2.5/ cluster.yaml >bare.yaml; simulate -p bare.yaml trace",
                 AllOf(StartsWith("bare.yaml:2: error: "), HasSubstr("no unit")));
  expect_refusal("sed 's/count: 2/count: 1/' cluster.yaml >one.yaml; simulate -p one.yaml trace",
                 AllOf(StartsWith("one.yaml:1: error: "), HasSubstr("2 ranks")));
  expect_refusal("truncate -s -5 trace/rank-0.blocks; simulate -p cluster.yaml trace",
                 AllOf(StartsWith("trace/rank-0.blocks: error: "), HasSubstr("cut short")));
}

TEST_F(Simulate, BadUsageExitsWith2) {
  EXPECT_EQ(here.run("gapsim simulate trace").status, 2);
  EXPECT_EQ(here.run("gapsim").status, 2);
  expect_refusal("gapsim simulat", HasSubstr("did you mean 'simulate'?"));
}

}  // namespace
}  // namespace gapsim
