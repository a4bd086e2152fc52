#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/base/files.hpp"
#include "sim/trace/trace_writer.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* mpirun =
    "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "
    "--mca mpi_yield_when_idle 1";

class Answers : public testing::Test {
 protected:
  Answers() {
    here.write("p.yaml", "nodes: {count: 16}\nnetwork: {L: 2us, o: 1us, g: 1us, G: 1ns/B}\n");
    here.run("gapsim generate halo --ranks 8 --iterations 5 -o t");
  }

  json ask(const std::string& command) const {
    const Transcript transcript = here.run(command + " --json");
    EXPECT_EQ(transcript.status, 0) << transcript.err;
    return json::parse(transcript.out);
  }

  std::string refusal(const std::string& command) const {
    const Transcript transcript = here.run(command);
    EXPECT_EQ(transcript.status, 2) << command;
    EXPECT_EQ(transcript.out, "");
    return transcript.err;
  }

  double simulated(const std::string& options) const {
    return ask("gapsim simulate " + options)["predicted_seconds"];
  }

  Workspace here;
};

TEST_F(Answers, AnalyzePrintsItsKeysAndAPage) {
  const json answer = ask("gapsim analyze -p p.yaml t --report a.html");
  EXPECT_EQ(answer["predicted_seconds"], simulated("-p p.yaml t"));
  EXPECT_NEAR(answer["sensitivity"]["L"], 5, 1e-6);
  EXPECT_THAT(read_text(here / "a.html", "page"), HasSubstr("Latency tolerance"));
  EXPECT_THAT(here.run("gapsim simulate -p p.yaml t").out, Not(HasSubstr("Energy")));
  EXPECT_THAT(here.run("gapsim simulate -p p.yaml t --set power.base=1W").out, HasSubstr("Energy"));
}

TEST_F(Answers, ExploreKeepsThePointsThatWork) {
  here.run("cp p.yaml =p.yaml");
  const json points =
      ask("gapsim explore -p p.yaml -p =p.yaml t --vary nodes.count=4,8 "
          "--vary network.L=1us..5us:2 --csv s.csv")["points"];
  ASSERT_EQ(points.size(), 8);
  EXPECT_TRUE(points[0].contains("error"));
  EXPECT_EQ(points[7]["predicted_seconds"], simulated("-p p.yaml t --set network.L=5us"));
  EXPECT_THAT(read_text(here / "s.csv", "table"), HasSubstr("\n\"'=p.yaml\",\"8\",\"5us\",0."));
  EXPECT_THAT(here.run("ls").out, Not(HasSubstr("journal")));
}

TEST_F(Answers, ExploreRefusesBeforeAnyWork) {
  const std::string explore = "gapsim explore -p p.yaml t ";
  EXPECT_THAT(refusal(explore + "--vary network.LL=1us,2us"), HasSubstr("unknown key 'LL'"));
  EXPECT_THAT(refusal(explore + "--vary network.L=1us,2"), HasSubstr("has no unit"));
  EXPECT_THAT(refusal(explore + "--vary network.L=1us..1s:999 --vary network.o=1us..1s:999"),
              HasSubstr("100,000 runs"));
  EXPECT_THAT(refusal(explore + "--seeds 5"), HasSubstr("no noise"));
  EXPECT_THAT(refusal(explore + "--journal p.yaml"), HasSubstr("left as it is"));
}

TEST_F(Answers, ExploreGivesOneResultHoweverItIsSplitOrResumed) {
  const std::string study = "gapsim explore -p p.yaml t --vary network.L=1us..10us --noise 20%";
  const json whole = ask(study + " -j 1 --journal j");
  EXPECT_LT(whole["points"][0]["low_seconds"], whole["points"][0]["high_seconds"]);
  EXPECT_EQ(ask(fmt::format("{} -np 3 {}", mpirun, study)), whole);

  const std::string second_task = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 " + study;
  EXPECT_EQ(here.run(second_task + " --journal half && truncate -s -9 half").out, "");
  const Transcript resumed = here.run(study + " --journal half --json");
  EXPECT_THAT(resumed.err, HasSubstr("took 79 runs"));
  EXPECT_EQ(json::parse(resumed.out), whole);
  EXPECT_THAT(here.run("echo 'reduction: 1ns/B' >>p.yaml; " + study + " --journal j").err,
              Not(HasSubstr("took")));
}

TEST_F(Answers, PlaceWritesARankfileThatGivesItsTime) {
  const std::string scenario = "-p p.yaml t --set nodes.cores=4 --set within_node.G=0.1ns/B";
  const json answer = ask("gapsim place --map round-robin -o ranks " + scenario);
  EXPECT_LT(answer["predicted_seconds"], answer["present_seconds"]);
  EXPECT_EQ(answer["predicted_seconds"], simulated(scenario + " --map ranks"));

  const Transcript real = here.run(
      fmt::format("gapsim capture -o one -- {0} -np 1 gapsim-pattern bcast 8 1 && gapsim place -p "
                  "p.yaml one -o own && "
                  "gapsim simulate -p p.yaml one --map own && {0} -np 1 --rankfile own true",
                  mpirun));
  EXPECT_EQ(real.status, 0) << real.err;
}

// Open MPI's own count of its messages shows which algorithm it ran.
TEST_F(Answers, RulesReorderAReductionOnlyWhenToldThatAllCommute) {
  const std::string command =
      "gapsim collectives -p p.yaml reduce -n 16 --sizes 8MiB --algorithms pipeline:64KiB -o rules";
  ask(command);
  EXPECT_THAT(read_text(here / "rules", "rules"), Not(HasSubstr("# pipeline")));
  ask(command + " --commutative");
  EXPECT_THAT(read_text(here / "rules", "rules"), HasSubstr("# pipeline"));
}

TEST_F(Answers, OpenMpiFollowsTheRulesFile) {
  const json race =
      ask("gapsim collectives -p p.yaml bcast -n 4 --sizes 1MiB -o rules "
          "--algorithms linear,pipeline:64KiB")["cases"][0];
  EXPECT_EQ(race["fastest"], "pipeline:64KiB");
  const Transcript real = here.run(fmt::format(
      "mpirun --allow-run-as-root --oversubscribe -np 4 --mca pml ob1,monitoring "
      "--mca btl self,vader --mca mpi_yield_when_idle 1 --mca pml_monitoring_enable 2 "
      "--mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename seen "
      "--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename rules "
      "gapsim-pattern bcast {} 1 && cat seen.2.prof",
      1 << 20));
  EXPECT_THAT(real.out, HasSubstr("I\t2\t3\t1048576 bytes\t16 msgs sent")) << real.err;
}

TEST_F(Answers, CollectivesMatchTheirClosedForms) {
  const json race =
      ask("gapsim collectives -p p.yaml allgather -n 8 --sizes 1001B "
          "--algorithms ring,recursive_doubling")["cases"][0];
  EXPECT_NEAR(race["algorithms"][0]["seconds"], 7 * 5e-6, 1e-12);
  EXPECT_NEAR(race["algorithms"][1]["seconds"], 3 * 4e-6 + (7 * 1001 - 3) * 1e-9, 1e-12);
  EXPECT_THAT(refusal("gapsim collectives -p p.yaml bcats"), HasSubstr("bcast"));
  EXPECT_THAT(refusal("gapsim collectives -p p.yaml -n 17"), HasSubstr("17 ranks"));
}

TEST_F(Answers, ScaleWritesTheCallsOfARealSweep) {
  const auto record = [&](const char* name, int ranks, const char* blocks) {
    return here
        .run(fmt::format("gapsim capture -o {} -- {} -np {} gapsim-sweep --grid 11x7x6 "
                         "--iterations 2 {}",
                         name, mpirun, ranks, blocks))
        .status;
  };
  ASSERT_EQ(record("small", 2, ""), 0);
  ASSERT_EQ(record("large", 6, "--k-block 5 --angle-block 4"), 0);
  ask("gapsim scale -p p.yaml small -n 6 --k-block 5 --angle-block 4 -o made");
  const std::string timeless = "-p p.yaml --set nodes.speed=1e6x ";
  EXPECT_NEAR(simulated(timeless + "made"), simulated(timeless + "large"), 2e-6);
  EXPECT_EQ(ask("gapsim info made")["p2p_bytes"], ask("gapsim info large")["p2p_bytes"]);
  EXPECT_THAT(refusal("gapsim scale -p p.yaml t"), HasSubstr("not the sweep"));
}

TEST_F(Answers, PowerIsFittedFromAMetersLog) {
  TraceWriter writer{here / "run", 2};
  for (const Rank rank : {0, 1}) {
    writer.begin_rank(rank, 0s);
    writer.append({.function = writer.function("MPI_Init")});
    writer.append({.function = writer.function("MPI_Barrier"), .operation = Operation::barrier},
                  rank == 0 ? 1s : 3s, rank == 0 ? 3s : 1s);
    writer.append({.function = writer.function("MPI_Finalize")});
  }
  writer.commit();
  here.write("watts.csv",
             "\xEF\xBB\xBFtime,W\r\n9,80\r\n10,80\r\n11,104\r\n12,99\r\n13,99\r\n14,94\r\n15,80");
  const json fit = ask("gapsim power run --meter watts.csv --start 10");
  EXPECT_NEAR(fit["base_watts"], 80, 1e-6);
  EXPECT_NEAR(fit["compute_watts"], 12, 1e-6);
  EXPECT_NEAR(fit["poll_watts"], 7, 1e-6);
  EXPECT_THAT(refusal("gapsim power run --meter watts.csv --start 99"), HasSubstr("must cover"));
}

}  // namespace
}  // namespace gapsim::test
