// Launching, and everything that can go wrong around a recording.

#include <fmt/core.h>

#include <algorithm>

#include "sim/trace/measured_cursor.hpp"
#include "tests/capture/pmpi/job.hpp"

namespace gapsim::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Capture = Job;

std::string preloaded(const std::string& directory) {
  return fmt::format("env LD_PRELOAD={} GAPSIM_TRACE_DIR={} ",
                     built_file("lib/libgapsim_capture.so").string(), directory);
}

int warnings_in(const std::string& text) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find("gapsim: warning", at)) != std::string::npos; ++at) {
    ++count;
  }
  return count;
}

TEST_F(Capture, PreloadingLeavesOtherProgramsAlone) {
  const Transcript shell = run(preloaded("trace") + "bash -c 'echo hello | cat; exit 5'");
  EXPECT_EQ(shell.status, 5);
  EXPECT_EQ(shell.out + shell.err, "hello\n");
  const Transcript python = run(preloaded("trace") + "/usr/bin/python3 -c 'print(6 * 7)'");
  EXPECT_EQ(python.out + python.err, "42\n");
  const Transcript launcher = run(preloaded("trace") + mpirun(1) + "echo hello");
  EXPECT_EQ(launcher.out + launcher.err, "hello\n");
  EXPECT_FALSE(fs::exists(*this / "trace"));
  EXPECT_THAT(run(preloaded("trace") + "cat /proc/self/maps").out,
              testing::AllOf(HasSubstr("libgapsim_capture.so"), Not(HasSubstr("libmpi")),
                             Not(HasSubstr("libstdc++"))));
}

TEST_F(Capture, PreloadedByNameWithMpirunAlone) {
  const Transcript ring =
      run(fmt::format("LD_LIBRARY_PATH={} {} -x LD_PRELOAD=libgapsim_capture.so "
                      "-x GAPSIM_TRACE_DIR=trace {}",
                      built_file("lib").string(), mpirun(2), program("cases ring")));
  EXPECT_EQ(ring.out + ring.err, "sum 1 seen 1 1 1\n");
  EXPECT_TRUE(trace().complete());
  EXPECT_EQ(run("ls -A trace").out, "manifest.yaml\nrank-0.blocks\nrank-1.blocks\n");
}

TEST_F(Capture, ProgramRunsOnWithoutABackEnd) {
  fs::copy(built_file("lib/libgapsim_capture.so"), *this / "alone.so");
  const Transcript ring = run(mpirun(1) + "-x LD_PRELOAD=./alone.so " + program("cases ring"));
  EXPECT_EQ(ring.out, "sum 0 seen 1 1 1\n");
  EXPECT_THAT(ring.err, HasSubstr("fix: build capture/ with this program's MPI"));
}

TEST_F(Capture, ReachesRanksThatInheritNoEnvironment) {
  // Stands in for ssh, on this machine.
  write("agent", "#!/bin/sh\nshift\nexec env -i PATH=\"$PATH\" sh -c \"$*\"\n");
  fs::permissions(*this / "agent", fs::perms::owner_all);
  const Transcript ring =
      capture(fmt::format("{0} --mca plm_rsh_agent ./agent --host 127.0.0.2:2 -x PWD "
                          "sh -c 'test -z \"$HOME\" && exec {1}' : -np 1 {1}",
                          mpirun(1), program("cases ring")));
  ASSERT_EQ(ring.status, 0) << ring.err;
  EXPECT_EQ(trace().ranks(), 2);
}

TEST_F(Capture, KeepsTheUsersPreloadsAndExports) {
  const Transcript shown =
      run("LD_PRELOAD=libm.so.6 SLURM_EXPORT_ENV=PATH gapsim capture -o trace -- "
          "sh -c 'echo $LD_PRELOAD $SLURM_EXPORT_ENV'");
  EXPECT_THAT(shown.out, StartsWith("libm.so.6:/"));
  EXPECT_THAT(shown.out, HasSubstr("libgapsim_capture.so PATH,LD_PRELOAD,GAPSIM_TRACE_DIR\n"));
}

TEST_F(Capture, SaysWhyNothingWasRecorded) {
  const Transcript idle = capture("true");
  EXPECT_EQ(idle.status, 2);
  EXPECT_THAT(idle.err, HasSubstr("no process called MPI_Init"));
  const Transcript failed = capture("sh -c 'exit 9'");
  EXPECT_EQ(failed.status, 9);
  EXPECT_THAT(failed.err, HasSubstr("'sh' failed with status 9"));
  const Transcript missing = capture("no-such-launcher");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("no-such-launcher: error: cannot run it"));
  EXPECT_FALSE(fs::exists(*this / "trace"));
}

TEST_F(Capture, PassesOnARequestToStop) {
  const Transcript stopped = capture("sh -c 'kill -TERM $PPID; exec sleep 100'");
  EXPECT_EQ(stopped.status, 128 + SIGTERM);
  EXPECT_THAT(stopped.err, HasSubstr("nothing was recorded"));
}

TEST_F(Capture, Mpi4py) {
  if (run("/usr/bin/python3 -c 'import mpi4py'").status != 0) {
    GTEST_SKIP() << "mpi4py is not installed";
  }
  write("app.py",
        "from mpi4py import MPI\n"
        "world = MPI.COMM_WORLD\n"
        "world.Bcast(bytearray(24), 1)\n"
        "print(world.sendrecv(world.rank + 1, 1 - world.rank) * (1 - world.rank) or '', end='')\n");
  const Transcript app = capture(mpirun(2) + "/usr/bin/python3 app.py");
  EXPECT_EQ(app.out, "2") << app.err;
  EXPECT_THAT(calls(0), Contains("MPI_Bcast root=1 bytes=24"));
  EXPECT_EQ(summarize(trace()).p2p_messages, 2);
  EXPECT_TRUE(trace().complete());
  expect_replays();
}

TEST_F(Capture, NotesForcedAlgorithms) {
  capture(mpirun(2) +
          "--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_allreduce_algorithm ring " +
          program("cases ring"));
  EXPECT_EQ(trace().properties().at("collectives.allreduce"), "4");
  EXPECT_FALSE(trace().properties().contains("collectives.bcast"));
}

TEST_P(EveryMpi, ForkedChildLeavesTheTraceWhole) {
  capture_case(2, "forks");
  EXPECT_TRUE(trace().complete());
  EXPECT_EQ(calls(0), std::vector<std::string>(4, "MPI_Barrier"));
}

TEST_P(EveryMpi, MessageSentFromInsideFinalizeIsRecorded) {
  capture_case(2, "message_from_finalize");
  EXPECT_TRUE(trace().complete());
  EXPECT_THAT(calls(0), testing::ElementsAre("MPI_Send to=1 tag=0 bytes=4"));
  EXPECT_EQ(records(0).back().name, "MPI_Finalize");
}

TEST_P(EveryMpi, KilledJobKeepsEveryCall) {
  for (const int barriers : {0, 40000}) {
    const Transcript killed =
        capture(mpirun(2) + program(fmt::format("cases dies kill {}", barriers)));
    EXPECT_NE(killed.status, 0);
    EXPECT_THAT(killed.err, HasSubstr("incomplete"));
    EXPECT_FALSE(trace().complete());
    EXPECT_THAT(calls(0), testing::SizeIs(3 + barriers + 1));
    EXPECT_THAT(calls(1), testing::SizeIs(testing::Ge(3 + barriers)));
    EXPECT_EQ(calls(1).front(), "MPI_Irecv from=1 tag=0 bytes=4 comm=self request=1 wildcard");
    EXPECT_EQ(simulate().status, 0);
  }
}

TEST_P(EveryMpi, AbortedJobKeepsItsStatus) {
  EXPECT_EQ(capture(mpirun(1) + program("cases dies abort 1")).status, 7);
  EXPECT_FALSE(trace().complete());
  EXPECT_EQ(calls(0).back(), "MPI_Abort");
}

TEST_P(EveryMpi, FullDiskCostsOneWarning) {
  const Transcript full = capture_case(2, "fills_disk");
  EXPECT_EQ(full.out, "sum 1\n");
  EXPECT_EQ(warnings_in(full.err), 1) << full.err;
  EXPECT_FALSE(trace().complete());
  EXPECT_GT(call_counts().at("MPI_Barrier"), 1000);
}

TEST_P(EveryMpi, UnwritableDirectoryCostsOneWarning) {
  write("file", "");  // Not even root can make a directory under it.
  const Transcript ring = run(preloaded("file/trace") + mpirun(2) + program("cases ring"));
  EXPECT_EQ(ring.status, 0);
  EXPECT_EQ(ring.out, "sum 1 seen 1 1 1\n");
  EXPECT_EQ(warnings_in(ring.err), 1) << ring.err;

  const Transcript refused = run("gapsim capture -o file/trace -- echo started");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
}

TEST_P(EveryMpi, OldTraceIsNeitherOverwrittenNorMixedIn) {
  capture_case(1, "ring");
  const std::string before = run("cksum trace/*").out;
  const Transcript refused = run("gapsim capture -o trace -- echo started");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("already holds a trace"));

  const Transcript ring = run(preloaded("trace") + mpirun(2) + program("cases ring"));
  EXPECT_EQ(ring.out, "sum 1 seen 1 1 1\n");
  EXPECT_EQ(warnings_in(ring.err), 1) << ring.err;
  EXPECT_EQ(run("cksum trace/*").out, before);
}

TEST_P(EveryMpi, FlushesAreRecordedAndAreNotComputation) {
  capture("env GAPSIM_BUFFER_BYTES=1 " + mpirun(2) + program("cases wildcards"));
  const std::vector<Record> all = records(0);
  EXPECT_EQ(std::ranges::count(all, Operation::tracer, [](auto& r) { return r.call.operation; }),
            7);
  for (const Record& record : all) {
    if (record.call.operation == Operation::tracer) {
      EXPECT_EQ(record.compute, 0ns);
      EXPECT_GT(record.end, record.start);
    }
  }
  // Its match was learnt after its block had been written.
  EXPECT_THAT(calls(0), Contains("MPI_Irecv from=1 tag=43 bytes=12 request=1 wildcard"));
  EXPECT_EQ(call_counts().at("MPI_Irecv"), 2);
}

TEST_F(Capture, SkewedClockIsCorrectedAndReported) {
  const std::string ping_pong = program("cases ping_pong 10 0.05");
  const Transcript skewed =
      capture(fmt::format("{} {} : -np 1 sh -c 'LD_PRELOAD={}:$LD_PRELOAD exec {}'", mpirun(1),
                          ping_pong, built_file("tests/libskewed_clock.so").string(), ping_pong));
  ASSERT_EQ(skewed.status, 0) << skewed.err;
  const std::vector<ClockOffset> offsets = trace().notes(1).clock_offsets;
  ASSERT_EQ(offsets.size(), 2);
  const Nanoseconds error = offsets[0].error + offsets[1].error;
  const ClockMap clock{offsets};
  EXPECT_LT(std::chrono::abs(clock.offset() + 5s), error + 2ms);
  // Calibrating rank 0's counter adds up to a few parts per million of its own.
  EXPECT_NEAR(clock.drift(), -50e-6, 5e-6 + 1.0 * error / (offsets[1].local - offsets[0].local));
  EXPECT_THAT(run("gapsim info trace").out, testing::ContainsRegex("-(5\\.0|4\\.9)[0-9]* s"));

  const std::array both{records(0), records(1)};
  for (std::size_t turn = 0; turn < 20; ++turn) {
    EXPECT_GE(both[1 - turn % 2][turn + 1].end + error, both[turn % 2][turn + 1].start) << turn;
  }
}

}  // namespace
}  // namespace gapsim::test
