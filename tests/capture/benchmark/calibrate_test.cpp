// The command on real MPI. What is checked here is behaviour, which a loaded machine cannot change,
// and the rate of a link slow enough that load changes it little.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/base/files.hpp"
#include "sim/platform/platform_file.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using test::Transcript;
using testing::HasSubstr;

/// A machine too loaded to finish the search must say so, and name a size that is not too large.
void expect_limit(const Transcript& result, const std::string& name, Bytes found, Bytes truth) {
  if (testing::Matches(testing::ContainsRegex(name + " limit [a-z ]* lies between"))(result.err)) {
    EXPECT_LE(count(found), count(truth));
  } else {
    EXPECT_EQ(count(found), count(truth));
  }
}

class Calibrate : public testing::Test {
 protected:
  Transcript succeed(std::string_view command) const {
    Transcript result = folder.run(command);
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  [[nodiscard]] Platform platform() const { return load_platform(folder / "m.yaml"); }
  [[nodiscard]] std::string text(std::string_view name) const {
    return read_text(folder / name, "output");
  }

  test::Workspace folder;
};

class TestBed : public Calibrate {
 protected:
  void SetUp() override {
    if (const Transcript check = folder.run("gapsim-testbed --check"); check.status != 0) {
      GTEST_SKIP() << check.err;
    }
  }
};

TEST_F(Calibrate, FindsSharedMemorysProtocolsToTheByte) {
  const Transcript result = succeed(
      "gapsim calibrate -o m.yaml --budget 6s --report m.html -- mpirun -np 2 --oversubscribe "
      "--tag-output");
  const Platform machine = platform();
  expect_limit(result, "inline", machine.within_node.inline_limit, 256_B);
  EXPECT_EQ(machine.within_node.eager_limit, 4040_B);
  EXPECT_EQ(machine.within_node.progress, ProgressRule::in_calls);
  EXPECT_EQ(machine.core_count(), 2);
  EXPECT_EQ(machine.collectives.preset->name, "openmpi-4.1");
  EXPECT_THAT(result.out, HasSubstr("MPI_T agrees: btl_vader_eager_limit = 4096"));
  EXPECT_THAT(result.err, HasSubstr("all ranks were on one node"));
  EXPECT_THAT(text("m.html"), HasSubstr("Above 4040 B"));

  const Transcript refit = succeed(
      "gapsim calibrate -o again.yaml --from m.samples.csv --json | jq "
      ".within_node.eager_limit_bytes");
  EXPECT_EQ(refit.out, "4040\n");
  EXPECT_EQ(text("again.yaml"), text("m.yaml"));
}

TEST_F(Calibrate, UsesTheBuildForTheLaunchersLibrary) {
  if (!exists(test::built_file("bin/gapsim-benchmark-mpich"))) {
    GTEST_SKIP() << "MPICH is not installed beside Open MPI";
  }
  const Transcript result =
      folder.run("gapsim calibrate -o m.yaml --budget 3s -- mpirun.mpich -np 2");
  EXPECT_THAT(text("m.samples.csv"), HasSubstr("# ranks: 2\n"));
  EXPECT_THAT(text("m.samples.csv"), HasSubstr("# mpi: MPICH"));
  // MPICH's ranks never yield, so on a loaded machine their timings may rightly be refused.
  if (result.status == 0) {
    EXPECT_EQ(platform().collectives.preset->name, "mpich");
  } else {
    EXPECT_THAT(result.err, HasSubstr("--budget"));
  }
}

TEST_F(Calibrate, RefusalsLeaveNoFiles) {
  for (const auto& [arguments, cause] : std::initializer_list<std::array<const char*, 2>>{
           {"-- mpirun -np 1", "ran on one rank"},
           {"-- false", "before anything was measured"},
           {"-- no-such-launcher", "cannot run it"},
           {"", "nothing to fit"},
           {"--budget 5 -- mpirun", "unit"},
           {"--nodes 0 -- mpirun", "--nodes"},
           {"--from m.yaml", "another of this command's files"}}) {
    const Transcript result = folder.run(fmt::format("gapsim calibrate -o m.yaml {}", arguments));
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(folder.run("ls").out, "");
  }
}

TEST_F(Calibrate, AnInterruptedRunKeepsItsSamplesAndTheOldFiles) {
  folder.write("m.yaml", "old");
  folder.write("m.samples.csv", "old");
  const Transcript result = folder.run(
      "gapsim calibrate -o m.yaml --budget 20s -- mpirun -np 2 --oversubscribe & "
      "while kill -0 $! && ! grep -qs ^within,round_trip m.samples.csv.*; do sleep 0.1; done; "
      "kill $!; wait $!");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--from m.samples.csv.partial"));
  EXPECT_EQ(text("m.yaml") + text("m.samples.csv"), "oldold");
  EXPECT_THAT(succeed("gapsim calibrate -o m.yaml --from m.samples.csv.*").err,
              HasSubstr("cut short"));
}

TEST_F(TestBed, NodesHaveTheirOwnNamesAndRatesThatCanChange) {
  const Transcript result = succeed(
      "gapsim-testbed --nodes 3 --cores 2 --uplink 5mbit -- sh -c 'mpirun -np 5 hostname | sort; "
      "gapsim-testbed set-rate node1 7mbit; gapsim-testbed on node1 tc qdisc; tc qdisc'");
  EXPECT_THAT(result.out, testing::StartsWith("node0\nnode0\nnode1\nnode1\nnode2\n"));
  EXPECT_THAT(result.out, testing::ContainsRegex("dev eth0 root refcnt [0-9]+ rate 7Mbit"));
  EXPECT_THAT(result.out, testing::ContainsRegex("dev uplink1 root refcnt [0-9]+ rate 5Mbit"));
  EXPECT_EQ(folder.run("gapsim-testbed -- sh -c 'exit 5'").status, 5);
  EXPECT_EQ(folder.run("gapsim-testbed --rate 100 -- true").status, 2);
}

TEST_F(TestBed, CalibrationFindsTheRateAndTcpsProtocol) {
  succeed(
      "gapsim-testbed --rate 25mbit --tcp reno -- "
      "gapsim calibrate -o m.yaml --budget 8s -- mpirun -np 2");
  const Transport network = platform().between_nodes;
  const double payload_rate = 25e6 / 8 * 1448 / 1514;
  EXPECT_NEAR(network.wire_rate().bytes_per_second() / payload_rate, 1, 0.2);
  EXPECT_EQ(network.eager_limit, 65480_B);
  EXPECT_EQ(network.rendezvous, Rendezvous::put);
  EXPECT_EQ(network.progress, ProgressRule::in_calls);
  EXPECT_EQ(network.tcp, Tcp::cubic) << "the nearest to Reno, which every kernel has";
  EXPECT_EQ(network.mss, 1448_B);
  EXPECT_EQ(platform().node_count(), 2);
}

TEST_F(TestBed, CalibrationFollowsTheLibrarysSettings) {
  succeed(
      "gapsim-testbed -- gapsim calibrate -o m.yaml --budget 6s -- mpirun -np 2 "
      "--mca btl_tcp_eager_limit 20000 --mca btl_tcp_progress_thread 1");
  EXPECT_EQ(platform().between_nodes.eager_limit, 20000_B - 56_B);
  EXPECT_EQ(platform().between_nodes.progress, ProgressRule::background);
}

}  // namespace
}  // namespace gapsim
