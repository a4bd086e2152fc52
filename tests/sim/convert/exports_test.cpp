// Timelines and platforms as outputs, each read by the other side's own program.

#include <gmock/gmock.h>

#include "sim/convert/convert.hpp"
#include "sim/platform/platform_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

class Exports : public testing::Test, public test::Workspace {
 protected:
  /// Rank 0 sends at 5 us, and rank 1 has the message 2o + L = 4 us later.
  void export_prediction(const std::string& name) const {
    test::Program program{2};
    program[0].compute(5us).send(1, 1_B, 7);
    program[1].irecv(1, any_rank, 100_B, 7).wait({1});
    program[1].call("MPI_\"odd\"", {});
    program.write(*this / "t");
    const Platform platform = parse_platform(
        "nodes: {count: 2}\nnetwork: {L: 2us, o: 1us, g: 0, G: 0, eager_limit: 1KiB}");
    convert(*this / "t", *this / name, {.platform = &platform});
  }

  [[nodiscard]] std::string output_of(const std::string& command) const {
    const test::Transcript done = run(command);
    EXPECT_EQ(done.status, 0);
    EXPECT_EQ(done.err, "");
    return done.out;
  }

  /// SMPI's time for one message from the first node to node `to`.
  [[nodiscard]] double smpi_seconds(std::uint64_t bytes, int to) const {
    const std::string size = std::to_string(bytes);
    write("lone.txt", "0 send 1 0 " + size + " 6\n1 recv 0 0 " + size + " 6\n");
    write("index.txt", "lone.txt\n");
    write("hosts", "node-0\nnode-" + std::to_string(to) + "\n");
    const test::Transcript replay =
        run("smpirun -np 2 -platform p.xml -hostfile hosts -replay index.txt "
            "--log=smpi_replay.fmt:%.12r%e%m%n 2>&1 | grep 'Simulation time'");
    EXPECT_EQ(replay.status, 0);
    return std::atof(replay.out.c_str());
  }
};

TEST_F(Exports, Otf2PrintReadsAPrediction) {
  export_prediction("run.otf2");
  const std::string events = output_of("otf2-print -Werror run.otf2/traces.otf2 | tr -s ' '");
  EXPECT_THAT(events, HasSubstr("MPI_SEND 0 5000 Receiver: 1"));
  EXPECT_THAT(events, testing::ContainsRegex("MPI_IRECV 1 9000 Sender: 0 .* Tag: 7, Length: 1,"));
}

TEST_F(Exports, PjDumpReadsAPrediction) {
  export_prediction("run.paje");
  const std::string rows = output_of("pj_dump -l 6 run.paje");
  EXPECT_THAT(rows,
              HasSubstr("Link, job, Message, 0.000005, 0.000009, 0.000004, tag-7, rank 0 on"));
  EXPECT_THAT(rows, testing::ContainsRegex("rank 0 on node-0, Activity, 0.000005, .*MPI_Send"));
}

TEST_F(Exports, PerfettoIsJsonWithAFlowForEachMessage) {
  export_prediction("run.json");
  EXPECT_EQ(output_of("jq -c '.traceEvents[] | select(.id) | [.ph, .tid, .ts, .id]' run.json"),
            "[\"s\",1,5,1]\n[\"f\",2,8.999,1]\n");
  EXPECT_THAT(output_of("jq -r '.traceEvents[].name' run.json"), HasSubstr("MPI_\"odd\"\n"));
}

TEST_F(Exports, ATimelineNeedsTimes) {
  test::Program{1}.write(*this / "t");
  EXPECT_THAT(test::input_error([&] { convert(*this / "t", *this / "run.paje"); }),
              HasSubstr("add --platform"));
  EXPECT_FALSE(exists(*this / "run.paje"));
}

TEST_F(Exports, SmpiTimesALoneMessageAsGapsimDoes) {
  const std::filesystem::path file = test::source_file("platforms/stampede.yaml");
  const Transport transport = load_platform(file).between_nodes;
  convert(file, *this / "p.xml", {.overrides = {"nodes.count=2"}});
  const std::uint64_t limit = count(transport.eager_limit);
  for (const std::uint64_t bytes : {1UL, 3000UL, limit, limit + 1, 4000000UL}) {
    const double expected = to_seconds(transport.one_way_time(Bytes{bytes}));
    EXPECT_NEAR(smpi_seconds(bytes, 1), expected, 3e-9) << bytes;
  }
}

TEST_F(Exports, SmpiFollowsTheRoutesOfATopology) {
  write("p.yaml",
        "nodes: {count: 4}\nnetwork: {L: 2us, o: 1us, g: 0, bandwidth: 1GB/s, eager_limit: 1MB}\n"
        "topology: {kind: switches, count: 2, uplink: 100MB/s, latency: 3us}");
  convert(*this / "p.yaml", *this / "p.xml");
  EXPECT_NEAR(smpi_seconds(100001, 1), 104e-6, 3e-9);
  // SMPI's 16 bytes of header cross the slow link too.
  EXPECT_NEAR(smpi_seconds(100001, 2), 1007e-6, 17 * 10e-9);
}

}  // namespace
}  // namespace gapsim
