// OTF2, liballprof and GOAL as inputs.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "sim/convert/convert.hpp"
#include "sim/engine/scenario.hpp"
#include "sim/platform/platform_file.hpp"
#include "sim/trace/summary.hpp"
#include "tests/support/records.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Counts = std::map<std::string, std::uint64_t>;
using Texts = std::vector<std::string>;

Counts call_counts(const Trace& trace) {
  Counts counts;
  for (const FunctionSummary& function : summarize(trace).functions) {
    if (function.calls > 0) {
      counts[function.name] = function.calls;
    }
  }
  return counts;
}

Prediction predict(const Trace& trace) {
  const Platform platform = parse_platform(
      "nodes: {count: 16}\nnetwork: {L: 2500ns, o: 1500ns, g: 1us, G: 6ns/B, eager_limit: 65535B}");
  return Scenario{trace, platform}.replay();
}

/// A rank's sends, receives and collectives, with each communicator given by its members.
Texts traffic_of(const Trace& trace, Rank rank) {
  Texts texts;
  for (Cursor cursor{trace, rank}; const Call* found = cursor.next();) {
    const Call& call = *found;
    if (call.operation == Operation::send || call.operation == Operation::receive ||
        (is_collective(call.operation) && call.operation != Operation::agree)) {
      const Membership view = trace.communicators().seen_by(rank, call.communicator);
      texts.push_back(trace.name_of(call) + " " +
                      testing::PrintToString(std::tuple{
                          call.peer, call.tag, count(call.bytes), view.position, view.size(),
                          std::vector(call.values.begin(), call.values.end())}));
    }
  }
  return texts;
}

class Imports : public testing::Test, public test::Workspace {
 protected:
  [[nodiscard]] bool unpack(const std::string& archive) const {
    return std::getenv("GAPSIM_REFERENCE_DATA") != nullptr &&
           run("tar xf \"$GAPSIM_REFERENCE_DATA\"/" + archive + ".tar.xz").status == 0;
  }

  [[nodiscard]] std::string error_in(const std::string& name) const {
    return test::input_error([&] { open_trace(*this / name); });
  }

  /// Of liballprof's later releases. The calls start at 100 us.
  void write_log(Rank rank, const std::string& calls, const std::string& offset = "0") const {
    write("logs/pmpi-trace-rank-" + std::to_string(rank) + ".txt",
          "# htor's PMPI Tracer 0.9 Output File\r\n# hostname: n" + std::to_string(rank) +
              "\n# clockdiff: " + offset + " s (relative to rank 0)\n\nMPI_Init:-:1:2:100\n" +
              calls + "# Finalize clockdiff: " + offset + "\nMPI_Finalize:200:-");
  }
};

TEST_F(Imports, Sweep3dOnOdinKeepsItsCallsAndTimes) {
  if (!unpack("sweep3d-odin-liballprof")) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA does not name the reference data";
  }
  const auto trace = open_trace(*this / "sweep3d-2x2").trace;
  Counts in_files;
  std::istringstream lines{run("cat sweep3d-2x2/*.txt | grep ^MPI_ | cut -d: -f1").out};
  for (std::string name; lines >> name;) {
    ++in_files[name];
  }
  EXPECT_EQ(call_counts(*trace), in_files);
  EXPECT_NEAR(to_seconds(*summarize(*trace).measured), 42.54, 0.005);
  EXPECT_EQ(trace->notes(1).host.name, "odin072.cs.indiana.edu");
  EXPECT_EQ(trace->notes(1).clock_offsets.at(1).offset, -1817465ns);
  EXPECT_TRUE(predict(*trace).unmodelled.empty());
}

TEST_F(Imports, ScorePKeepsItsCallsAndTimes) {
  if (!unpack("scorep-10-nodes-otf2")) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA does not name the reference data";
  }
  const auto trace = open_trace(*this / "otf2_test_traces").trace;
  // The library's own reading: the calls, and the ticks at which MPI_Init ends and Finalize starts.
  std::istringstream lines{run("otf2-print otf2_test_traces/traces.otf2 | tr -d '\"' | "
                               "awk '/^ENTER|^LEAVE/ { print $1, $3, $5 }'")
                               .out};
  Counts printed;
  std::int64_t first = INT64_MAX;
  std::int64_t last = 0;
  std::string event;
  std::string name;
  for (std::int64_t tick = 0; lines >> event >> tick >> name;) {
    printed[name] += event == "ENTER" ? 1 : 0;
    first = event == "LEAVE" && name == "MPI_Init" ? std::min(first, tick) : first;
    last = event == "ENTER" && name == "MPI_Finalize" ? std::max(last, tick) : last;
  }
  EXPECT_EQ(call_counts(*trace), printed);
  EXPECT_NEAR(to_seconds(*summarize(*trace).measured), (last - first) / 1995386627.0, 1e-8);
  EXPECT_EQ(trace->recorded_nodes().back(), 9);
  EXPECT_THAT(predict(*trace).unmodelled,
              Contains(testing::Field(&UnderivedCalls::function, "MPI_Iallreduce")));

  run("truncate -s 9000 otf2_test_traces/traces/3.evt");
  EXPECT_THAT(error_in("otf2_test_traces"), HasSubstr("cannot read the OTF2 archive"));
}

TEST_F(Imports, EzTraceAndOtf2GiveTheMessagesThatCaptureSees) {
  const std::string launch = " mpirun --oversubscribe --mca mpi_yield_when_idle 1 -np 4 ";
  const test::Transcript recorded = run(
      "mpicc " + test::source_file("tests/sim/convert/mixed_calls.c").string() + " -o mixed &&" +
      launch + "eztrace -t openmpi ./mixed && gapsim capture -o own --" + launch + "./mixed");
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  const Trace own{*this / "own"};
  const OpenedTrace other = open_trace(*this / "mixed_trace");
  convert(*this / "own", *this / "own.otf2");
  const auto again = open_trace(*this / "own.otf2").trace;
  for (Rank rank = 0; rank < 4; ++rank) {
    // EZTrace writes nothing for MPI_Scan or MPI_Sendrecv. An MPI_Irecv gets whichever message was
    // sent first.
    Texts expected = traffic_of(own, rank);
    std::erase_if(expected, [](const std::string& text) { return text.starts_with("MPI_Scan"); });
    EXPECT_THAT(traffic_of(*other.trace, rank), testing::UnorderedElementsAreArray(expected));
    EXPECT_EQ(traffic_of(*again, rank), traffic_of(own, rank));
  }
  EXPECT_THAT(other.remarks, Contains(HasSubstr("4 calls: MPI_Sendrecv is kept as unmodelled")));
  EXPECT_GT(predict(*other.trace).time, 0s);
  EXPECT_EQ(summarize(*again).p2p_bytes, summarize(own).p2p_bytes);
  EXPECT_EQ(summarize(*again).measured, summarize(own).measured);
}

TEST_F(Imports, LiballprofFindsCommunicatorsRequestsAndTests) {
  // The split reverses the ranks.
  write_log(0,
            "MPI_Comm_split:101:7,0,2:0:5:800:102\n"
            "MPI_Irecv:103:0:3:1,4,4:0:1:9,1,2:64:104\n"
            "MPI_Test:105:64:0:0:106\nMPI_Test:107:64:0:0:108\nMPI_Test:109:64:0:0:110\n"
            "MPI_Isend:120:0:2:10,8,8:1:2:7,0,2:64:121\n"
            "MPI_Isend:121:0:1:10,8,8:-2:2:7,0,2:72:122\n"
            "MPI_Waitall:122:2:64:0:130\n"
            "MPI_Win_fence:140:0:5:190\n");
  write_log(1,
            "MPI_Comm_split:101:7,1,2:0:4:800:102\n"
            "MPI_Ssend:102:0:3:1,4,4:1:1:18446744071629176833,0,2:104\n"
            "MPI_Recv:104:0:2:10,8,8:-1:2:7,1,2:0:105\n",
            "0.001");
  const OpenedTrace opened = open_trace(*this / "logs/pmpi-trace-rank-1.txt");
  EXPECT_THAT(
      test::records_of(*opened.trace, 0),
      ElementsAre("MPI_Init", HasSubstr("+1000 MPI_Comm_split"),
                  AllOf(HasSubstr("+1000 MPI_Irecv from=1 tag=1 bytes=12"), HasSubstr("comm=2")),
                  HasSubstr("+1000 MPI_Test"), "+1000 MPI_Test completes=1",
                  "+10000 MPI_Isend to=1 tag=2 bytes=16 request=1", HasSubstr("MPI_Isend"),
                  "MPI_Waitall completes=1,2", HasSubstr("+10000 MPI_Win_fence"),
                  "+10000 MPI_Finalize"));
  EXPECT_EQ(call_counts(*opened.trace)["MPI_Test"], 3);
  EXPECT_EQ(summarize(*opened.trace).measured, 1100us);
  const Prediction prediction = predict(*opened.trace);
  ASSERT_EQ(prediction.unmodelled.size(), 1);
  EXPECT_EQ(prediction.unmodelled[0].per_rank, 25us);
  EXPECT_EQ(prediction.ranks[0].computing, 34us);
}

TEST_F(Imports, LiballprofFollowsAHandleThatIsUsedAgain) {
  // Rank 0 is the first of two both times: with rank 1, and then with rank 2.
  const auto round = [](Rank rank, Rank outsider) {
    const std::string split = "MPI_Comm_split:101:7," + std::to_string(rank) + ",3:";
    return rank == outsider ? split + "-32766:0:800:102\n"
                            : split + "0:0:800:102\nMPI_Bcast:103:0:1:1,4,4:1:9," +
                                  (rank == 0 ? "0" : "1") + ",2:104\nMPI_Comm_free:105:800:106\n";
  };
  for (const Rank rank : {0, 1, 2}) {
    write_log(rank, round(rank, 2) + round(rank, 1));
  }
  const Texts records = test::records_of(*open_trace(*this / "logs").trace, 0);
  EXPECT_THAT(records.at(2), HasSubstr("MPI_Bcast root=1"));
  EXPECT_THAT(records.at(5), HasSubstr("MPI_Bcast root=2"));
}

TEST_F(Imports, LiballprofNamesWhatIsMissing) {
  write_log(0, "MPI_Barrier:101:7,0,2:102\n");
  EXPECT_THAT(error_in("logs"), HasSubstr("rank-0.txt:6: error: the run had at least 2 ranks"));
  write_log(1, "MPI_Send:102:0:3:1,4,4:2:1:7,1,2:104\n");
  EXPECT_THAT(error_in("logs"),
              HasSubstr("rank-1.txt:6: error: a communicator of 2 has no rank 2"));
  run("sed -i '6,$d' logs/*1.txt");
  EXPECT_THAT(error_in("logs"), HasSubstr("no MPI_Finalize"));
}

TEST_F(Imports, GoalFollowsDependenciesAndNotLines) {
  // Taken line by line, each rank would wait for the other.
  write("x.goal",
        "num_ranks 2\nrank 0 {\nanswer: recv 1b from 1 tag 2\nuse: calc 7\nuse requires answer\n"
        "think: calc 100\nask: send 1b to 1 tag 1\nask requires think\n}\n"
        "rank 1 {\nb: send 1b to 0 tag 2\na: recv 1b from -1 tag 1\nb requires a\n}");
  const OpenedTrace opened = open_trace(*this / "x.goal");
  EXPECT_EQ(predict(*opened.trace).time, 100ns + 2 * (1500ns + 2500ns + 1500ns) + 7ns);
  EXPECT_THAT(opened.remarks, ElementsAre(HasSubstr("every dependency is kept")));
}

TEST_F(Imports, GoalKeepsADeadlockForTheReplay) {
  write("x.goal", "num_ranks 1\nrank 0 {\na: recv 1b from 0\nb: send 1b to 0\nb requires a\n}\n");
  EXPECT_THROW(predict(*open_trace(*this / "x.goal").trace), Deadlock);
}

TEST_F(Imports, GoalNamesTheLineAtFault) {
  for (const auto& [body, message] : std::map<std::string, std::string>{
           {"a: calc 1\nb: calc 1\na requires b\nb irequires a\n}",
            ":3: error: this operation can"},
           {"a: calc 1\na requires b\n}", ":4: error: no earlier operation"},
           {"send 8b to 1\n}", ":3: error: the peer cannot be '1'"},
           {"calc 1,5\n}", ":3: error: the time cannot be '1,5'"},
           {"calc 1\n", "the schedule ends before rank 0 does"}}) {
    write("x.goal", "num_ranks 1\nrank 0 {\n" + body);
    EXPECT_THAT(error_in("x.goal"), HasSubstr(message));
  }
}

TEST_F(Imports, GoalGivesBackThePredictionOfWhatWasWritten) {
  for (const std::string workload : {"sweep", "halo"}) {
    ASSERT_EQ(run(fmt::format("gapsim generate {0} --ranks 9 -o {0}", workload)).status, 0);
    convert(*this / workload, *this / "x.goal");
    EXPECT_EQ(predict(*open_trace(*this / "x.goal").trace).time,
              predict(Trace{*this / workload}).time)
        << workload;
  }
}

}  // namespace
}  // namespace gapsim
