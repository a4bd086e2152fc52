// What each kind of call leaves in a trace, and that the trace then replays.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/files.hpp"
#include "tests/capture/pmpi/job.hpp"

namespace gapsim::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::SizeIs;

Nanoseconds compute_of(const std::vector<Record>& records) {
  Nanoseconds sum{};
  for (const Record& record : records) {
    sum += record.compute;
  }
  return sum;
}

std::vector<std::int64_t> completions_in(const std::vector<Record>& records,
                                         const std::string& function) {
  std::vector<std::int64_t> slots;
  for (const Record& record : records) {
    if (record.name == function && record.call.operation == Operation::wait) {
      slots.insert(slots.end(), record.values.begin(), record.values.end());
    }
  }
  return slots;
}

TEST(CallTable, ManualIsCurrent) {
  EXPECT_EQ(read_text(source_file("docs/mpi-calls.md"), "page"),
            read_text(built_file("capture/pmpi/mpi-calls.md"), "page"))
      << "copy build/capture/pmpi/mpi-calls.md to docs/";
}

TEST_P(EveryMpi, RingIsTheSameInEveryBinding) {
  for (const std::string name : {"cases ring", "ring_header", "ring_module", "ring_f08"}) {
    SCOPED_TRACE(name);
    if (!std::filesystem::exists(program("ring_f08")) && name != "cases ring") {
      GTEST_SKIP() << "gfortran is not installed";
    }
    const Transcript ring = capture(mpirun(3) + program(name));
    // MPICH 4.0's mpi_f08 numbers the indices of MPI_Testsome from 0, with or without capture.
    const bool indices_are_off = family() == "mpich" && name == "ring_f08";
    EXPECT_THAT(ring.out, testing::StartsWith("sum 3 ")) << ring.err;
    EXPECT_EQ(ring.out,
              indices_are_off ? run(mpirun(3) + program(name)).out : "sum 3 seen 1 1 1\n");
    std::vector<std::string> seen = calls(1);
    std::erase_if(seen, [](const std::string& text) { return text.starts_with("MPI_Testsome"); });
    EXPECT_THAT(
        seen,
        ElementsAre("MPI_Irecv from=0 tag=7 bytes=20 request=1 wildcard",
                    "MPI_Send to=2 tag=7 bytes=20", "MPI_Wait completes=1",
                    "MPI_Allreduce bytes=4 in_place", "MPI_Irecv from=0 tag=1 bytes=4 request=1",
                    "MPI_Irecv from=0 tag=2 bytes=4 request=2",
                    "MPI_Irecv from=0 tag=3 bytes=4 request=3", "MPI_Send to=2 tag=1 bytes=4",
                    "MPI_Send to=2 tag=2 bytes=4", "MPI_Send to=2 tag=3 bytes=4", "MPI_Barrier"));
    EXPECT_THAT(completions_in(records(1), "MPI_Testsome"), testing::UnorderedElementsAre(1, 2, 3));
    // Every site is in the program, and none in a binding.
    EXPECT_THAT(trace().notes(1).modules,
                ElementsAre(testing::Field(&Module::path, HasSubstr(name.substr(0, 5)))));
  }
}

TEST_P(EveryMpi, ReceivesHoldWhatTheyMatched) {
  capture_case(2, "wildcards");
  EXPECT_THAT(
      calls(0),
      ElementsAre("MPI_Recv from=1 tag=42 bytes=40 wildcard",
                  "MPI_Irecv from=1 tag=43 bytes=12 request=1 wildcard", "MPI_Wait completes=1",
                  "MPI_Irecv from=1 tag=44 bytes=40 request=1", "MPI_Wait completes=1"));
  const std::vector<Record> all = records(0);
  EXPECT_EQ(all.front().name, "MPI_Init");
  EXPECT_EQ(all.front().compute + (all.front().end - all.front().start), 0ns);
  EXPECT_EQ(all.back().name, "MPI_Finalize");
  EXPECT_EQ(all.back().end, all.back().start);
  EXPECT_TRUE(trace().complete());
  EXPECT_THAT(trace().properties().at("command"), testing::EndsWith("cases wildcards"));
  EXPECT_EQ(trace().notes(0).clock_offsets.back().offset,
            trace().notes(1).clock_offsets.back().offset);
  expect_replays();
}

TEST_P(EveryMpi, SendsThatShareAHandleAllComplete) {
  for (const int count : {100, 20000}) {
    capture_case(2, fmt::format("many_isends {}", count));
    for (const Rank rank : {0, 1}) {
      std::vector<std::int64_t> slots = completions_in(records(rank), "MPI_Waitall");
      std::ranges::sort(slots);
      EXPECT_THAT(slots, SizeIs(count));
      EXPECT_EQ(std::ranges::adjacent_find(slots), slots.end());
    }
  }
}

TEST_P(EveryMpi, WaitsListOnlyWhatTheyComplete) {
  capture_case(2, "partial_waits");
  const std::vector<std::string> seen = calls(0);
  EXPECT_THAT(std::span{seen}.subspan(3),
              testing::ElementsAreArray({"MPI_Waitall completes=1,2", "MPI_Send to=1 tag=9 bytes=4",
                                         "MPI_Waitall completes=3", "MPI_Waitall"}));
  expect_replays();
}

TEST_P(EveryMpi, PersistentCancelledFreedAndProbedRequests) {
  capture_case(2, "request_forms");
  EXPECT_THAT(calls(0),
              testing::ElementsAreArray({
                  "MPI_Recv_init",
                  "MPI_Ssend_init",
                  "MPI_Startall from=1 tag=1 bytes=8 request=1 wildcard",
                  "MPI_Startall to=1 tag=1 bytes=8 request=2 continued synchronous",
                  "MPI_Waitall completes=1,2",
                  "MPI_Wait",
                  "MPI_Request_free",
                  "MPI_Request_free",
                  "MPI_Irecv from=1 tag=2 bytes=4 request=1 cancelled",
                  "MPI_Cancel",
                  "MPI_Wait completes=1",
                  "MPI_Isend to=1 tag=3 bytes=12 request=1",
                  "MPI_Request_free releases=1",
                  "MPI_Probe from=1 tag=3 bytes=12 wildcard",
                  "MPI_Mprobe from=1 tag=3 bytes=12 request=1",
                  "MPI_Imrecv",
                  "MPI_Request_get_status completes=1",
                  "MPI_Wait",
                  "MPI_Bsend to=1 tag=4 bytes=16 buffered",
                  "MPI_Improbe from=1 tag=4 bytes=16 request=1 wildcard",
                  "MPI_Mrecv completes=1",
                  "MPI_Buffer_detach",
                  "MPI_Pcontrol phase=2",
                  "MPI_Sendrecv_replace to=1 tag=5 bytes=20 from=1 tag=5 bytes=20 wildcard",
              }));
  expect_replays();
}

TEST_P(EveryMpi, FailedCallsMoveNothing) {
  capture_case(1, "failing_calls");
  EXPECT_THAT(calls(0),
              ElementsAre("MPI_Send", "MPI_Send", "MPI_Bcast", "MPI_Barrier unmodelled ns"));
}

TEST_P(EveryMpi, DerivedTypeCountsItsSizeAndNotItsExtent) {
  capture_case(2, "strided");
  EXPECT_THAT(calls(0), ElementsAre("MPI_Sendrecv to=1 tag=0 bytes=80 from=1 tag=0 bytes=80"));
}

TEST_P(EveryMpi, MessageBeyondTwoGibibytes) {
  capture_case(2, "huge");
  EXPECT_THAT(calls(0), ElementsAre("MPI_Send to=1 tag=0 bytes=2400000000"));
  EXPECT_THAT(calls(1), ElementsAre("MPI_Recv from=0 tag=0 bytes=2400000000"));
}

TEST_P(EveryMpi, MillionFailedProbesFold) {
  capture_case(1, "failed_probes");
  EXPECT_EQ(call_counts().at("MPI_Iprobe"), 1'000'000);
  EXPECT_LT(trace().stored_size(), 8_KiB);
}

TEST_P(EveryMpi, WorkBetweenPollsIsComputation) {
  capture_case(1, "work_between_polls");
  EXPECT_EQ(call_counts().at("MPI_Iprobe"), 500);
  EXPECT_GE(compute_of(records(0)), 49ms);
  EXPECT_THAT(records(0), SizeIs(testing::Gt(10))) << "a replay makes progress only at records";
}

TEST_P(EveryMpi, ThreadsKeepTheirPeers) {
  capture_case(3, "threads");
  for (const Record& record : records(1)) {
    const Call& call = record.call;
    if (call.operation == Operation::send || call.operation == Operation::receive) {
      const bool upward = (call.tag % 2 == 0) == (call.operation == Operation::send);
      EXPECT_EQ(call.peer, upward ? 2 : 0) << record.text;
      EXPECT_EQ(call.bytes, 4_B * (call.tag + 1)) << record.text;
    }
  }
  EXPECT_THAT(completions_in(records(1), "MPI_Testsome"), SizeIs(200));
  expect_replays();
}

TEST_P(EveryMpi, BlockedThreadsReplayWithoutDeadlock) {
  capture_case(2, "blocking_threads");
  EXPECT_EQ(call_counts().at("MPI_Recv"), 2);
  EXPECT_THAT(calls(0), Contains(testing::StartsWith("MPI_Recv from=1 tag=0 bytes=4")));
  expect_replays();
}

TEST_P(EveryMpi, CollectivesReadOnlySignificantArguments) {
  capture_case(3, "collectives");
  EXPECT_THAT(calls(0), testing::ElementsAreArray({
                            "MPI_Bcast root=1 bytes=12",
                            "MPI_Gather root=0 bytes=8 in_place",
                            "MPI_Gatherv root=0 bytes=4 blocks=4,8,12 in_place",
                            "MPI_Scatter root=0 bytes=8 in_place",
                            "MPI_Scatterv root=0 bytes=4 blocks=4,8,12",
                            "MPI_Allgather bytes=20 in_place",
                            "MPI_Allgatherv bytes=4 blocks=4,8,12 in_place",
                            "MPI_Alltoall bytes=16",
                            "MPI_Alltoallv blocks=4,8,12,4,4,4",
                            "MPI_Alltoallw blocks=1,4,12,1,1,1",
                            "MPI_Reduce root=2 bytes=16 non_commutative",
                            "MPI_Reduce_scatter blocks=4,8,12",
                            "MPI_Reduce_scatter_block bytes=8",
                            "MPI_Scan bytes=4",
                            "MPI_Exscan bytes=4",
                            "MPI_Ialltoallv blocks=4,8,12,4,4,4 request=1",
                            "MPI_Wait completes=1",
                        }));
  EXPECT_THAT(calls(2), IsSupersetOf({"MPI_Gather root=0 bytes=8", "MPI_Gatherv root=0 bytes=12",
                                      "MPI_Scatter root=0 bytes=8", "MPI_Scatterv root=0 bytes=12",
                                      "MPI_Alltoallw blocks=1,4,12,12,12,12"}));
  expect_replays();
}

TEST_P(EveryMpi, IntercommunicatorPeersAreInTheRemoteGroup) {
  capture_case(4, "intercommunicator");
  EXPECT_THAT(calls(0),
              ElementsAre("MPI_Comm_split bytes=8", "MPI_Intercomm_create comm=new",
                          "MPI_Sendrecv to=3 tag=0 bytes=4 from=3 tag=0 bytes=4 comm=new wildcard",
                          "MPI_Bcast root=3 bytes=8 comm=new", "MPI_Intercomm_merge comm=new",
                          "MPI_Bcast root=2 bytes=12 comm=new"));
  EXPECT_THAT(calls(2), Contains("MPI_Bcast root=null comm=new"));
  EXPECT_THAT(calls(3), Contains("MPI_Bcast root=3 bytes=8 comm=new"));
  expect_replays();
}

TEST_P(EveryMpi, TopologiesAndTheirOpenEdges) {
  capture_case(3, "topologies");
  EXPECT_THAT(calls(0),
              ElementsAre("MPI_Cart_create",
                          "MPI_Sendrecv to=1 tag=1 bytes=8 from=null tag=1 bytes=0 comm=new",
                          "MPI_Sendrecv to=null tag=2 bytes=0 from=1 tag=2 bytes=12 comm=new",
                          "MPI_Comm_idup comm=new request=1", "MPI_Wait completes=1",
                          HasSubstr("MPI_Neighbor_allgather to=null:0,1:8"),
                          "MPI_Dist_graph_create_adjacent",
                          "MPI_Neighbor_alltoallv to=1:20 from=2 comm=new"));
  const Trace opened = trace();
  EXPECT_THAT(opened.communicators()[records(0)[2].call.communicator].dimensions, ElementsAre(3));
  EXPECT_THAT(opened.notes(0).neighbors,
              ElementsAre(testing::Field(&Neighbors::sources, ElementsAre(2))));
  expect_replays();
}

TEST_P(EveryMpi, OneSidedCommunication) {
  capture_case(2, "one_sided");
  EXPECT_THAT(calls(0), testing::ElementsAreArray({
                            "MPI_Win_allocate",
                            "MPI_Win_fence fence target=any comm=new",
                            "MPI_Put put target=1 bytes=16 comm=new",
                            "MPI_Win_fence fence target=any comm=new",
                            "MPI_Win_lock lock target=1 comm=new",
                            "MPI_Rget get target=1 bytes=8 comm=new request=1",
                            "MPI_Wait completes=1",
                            "MPI_Fetch_and_op get target=1 bytes=4 sent=4 comm=new",
                            "MPI_Win_flush_local_all flush_local target=any comm=new",
                            "MPI_Win_unlock flush target=1 comm=new",
                            "MPI_Barrier",
                            "MPI_Win_post expose ranks=1 comm=new",
                            "MPI_Win_start access ranks=1 comm=new",
                            "MPI_Accumulate put target=1 bytes=12 comm=new",
                            "MPI_Win_complete end_access ranks=1 comm=new",
                            "MPI_Win_test end_exposure ranks=1 comm=new",
                            "MPI_Win_free comm=new",
                        }));
  expect_replays();
}

TEST_P(EveryMpi, FileAccessHidesTheCallsInsideIt) {
  capture_case(2, "files");
  EXPECT_THAT(calls(1),
              ElementsAre("MPI_File_open file_control ns comm=new",
                          "MPI_File_write_at_all file_write bytes=400 ns comm=new",
                          "MPI_File_sync file_control ns comm=new",
                          "MPI_File_iread_at file_read bytes=200 ns comm=self request=1",
                          "MPI_Wait completes=1", "MPI_Wait file_control ns comm=self continued",
                          "MPI_File_close file_control ns comm=new"));
  expect_replays();
}

TEST_P(EveryMpi, OtherCallsAreCountedAsUnmodelled) {
  capture_case(1, "generalized_request");
  EXPECT_THAT(calls(0), ElementsAre("MPI_Grequest_start unmodelled ns", "MPI_Wait unmodelled ns"));
}

class Mpich : public Job {
  [[nodiscard]] std::string family() const override { return "mpich"; }
};

TEST_F(Mpich, LargeCountsPersistentCollectivesAndIsendrecv) {
  capture_case(2, "mpi_4");
  EXPECT_THAT(calls(0),
              ElementsAre("MPI_Allgatherv_c bytes=12 blocks=12,12", "MPI_Allreduce_init",
                          "MPI_Start bytes=8 request=1", "MPI_Wait completes=1", "MPI_Request_free",
                          "MPI_Isendrecv from=1 tag=4 bytes=4 request=1",
                          "MPI_Isendrecv to=1 tag=4 bytes=4 request=2 continued",
                          "MPI_Wait completes=1,2"));
  expect_replays();
}

}  // namespace
}  // namespace gapsim::test
