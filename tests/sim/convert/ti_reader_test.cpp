#include <gmock/gmock.h>

#include <random>

#include "sim/convert/convert.hpp"
#include "tests/sim/convert/smpi.hpp"
#include "tests/support/records.hpp"

namespace gapsim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

class TiReader : public testing::Test {
 protected:
  /// Between MPI_Init and MPI_Finalize.
  Lines records(std::string_view path, Rank rank) {
    const OpenedTrace opened = open_trace(work_ / path);
    remarks_ = opened.remarks;
    const Lines all = test::records_of(*opened.trace, rank);
    return {all.begin() + 1, all.end() - 1};
  }

  /// Of rank 0 among three.
  Lines read(const std::string& text) {
    work_.write("t.txt", text + "\n1 init\n2 init\n");
    return records("t.txt", 0);
  }

  std::string error(std::string_view path) {
    return test::input_error([&] { open_trace(work_ / path, {.from = "ti"}); });
  }

  test::Workspace work_;
  Lines remarks_;
};

TEST_F(TiReader, ReadsWhatSimGridsOwnTracerWrites) {
  const std::string program = test::source_file("tests/sim/convert/every_action.c");
  ASSERT_EQ(work_.run("smpicc -o program '" + program + "'").status, 0);
  const test::Transcript run = test::smpirun(
      work_, "-np 3 -trace-ti -trace-file run.txt --cfg=smpi/simulate-computation:no ./program");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(
      records("run.txt", 0),
      ElementsAre("MPI_Irecv from=any tag=any bytes=36 request=1",
                  "MPI_Ssend to=1 tag=7 bytes=20 synchronous", "MPI_Wait completes=1",
                  "MPI_Irecv from=2 tag=1 bytes=6 request=1",
                  "MPI_Isend to=1 tag=1 bytes=6 request=2", "MPI_Waitall completes=1,2",
                  "MPI_Sendrecv to=1 tag=0 bytes=8 from=2 tag=0 bytes=8", "MPI_Ibarrier request=1",
                  "MPI_Wait completes=1", "MPI_Bcast root=2 bytes=32", "MPI_Reduce root=1 bytes=16",
                  "MPI_Allreduce bytes=16", "MPI_Scan bytes=12", "MPI_Gather root=2 bytes=20",
                  "MPI_Scatter root=1 bytes=24", "MPI_Allgather bytes=16", "MPI_Alltoall",
                  "MPI_Gatherv root=0 bytes=4 blocks=4,8,12", "MPI_Scatterv root=2 bytes=4",
                  "MPI_Allgatherv bytes=4 blocks=4,8,12", "MPI_Alltoallv blocks=4,8,12,4,4,4",
                  "MPI_Reduce_scatter blocks=4,8,12"));
  EXPECT_THAT(records("run.txt", 2),
              testing::IsSupersetOf({"MPI_Gather root=2 bytes=20", "MPI_Gatherv root=0 bytes=12",
                                     "MPI_Scatterv root=2 bytes=12 blocks=4,8,12"}));
  EXPECT_THAT(remarks_, IsEmpty());
}

TEST_F(TiReader, ReadsEachActionAsPeopleTypeIt) {
  const std::map<std::string, std::string> cases{
      {"send 1 2 1e3", "MPI_Send to=1 tag=2 bytes=1000"},
      {"send -666 2 10 14", "MPI_Send to=null tag=2 bytes=160"},
      {"bsend 1 0 0 -1", "MPI_Bsend to=1 tag=0 bytes=0 buffered"},
      {"recv -555 -444 -1", "MPI_Recv from=any tag=any bytes=any"},
      {"recv -333 5 3 -1", "MPI_Recv from=any tag=5 bytes=any"},
      {"sleep 0.25 # a pause", "sleep delay ns=250000000 continued"},
      {"bcast 5", "MPI_Bcast root=0 bytes=5"},
      {"exscan 5 0 1", "MPI_Exscan bytes=20"},
      {"gather 68 68", "MPI_Gather root=0 bytes=68"},
      {"gather 68 68 1 0", "MPI_Gather root=1 bytes=544"},
      {"gather 68 1 0 0", "MPI_Gather root=1 bytes=544"},
      {"gather 0 7 0 -1 1", "MPI_Gather root=0 bytes=28"},
      {"scatter 68 68 1 0", "MPI_Scatter root=1 bytes=544"},
      {"scatter 68 0 1 -1", "MPI_Scatter root=0 bytes=272"},
      {"allgather 0 3 -1 0", "MPI_Allgather bytes=24"},
      {"alltoall 4 4 1", "MPI_Alltoall bytes=16"},
      {"allgatherv 1 1 2 3 0 1 3", "MPI_Allgatherv bytes=1 blocks=1,2,3"},
      {"allgatherv 1 1 2 3 1 1 0 1 3", "MPI_Allgatherv bytes=4 blocks=4,8,12"}};
  for (const auto& [action, record] : cases) {
    EXPECT_THAT(read("0 " + action), ElementsAre(record)) << action;
  }
  EXPECT_THAT(read("0 init 1\n0 location a.c 3\n0 comm_size 3\n0 bcast 5"),
              ElementsAre("MPI_Bcast root=0 bytes=40"));
}

TEST_F(TiReader, KeepsEveryFlop) {
  EXPECT_THAT(read("0 compute 1e6\n0 compute 0.4\n0 allreduce 1 500\n0 compute .4\n0 barrier"),
              ElementsAre("+1000000 MPI_Allreduce bytes=1", "+501 MPI_Barrier"));
  EXPECT_TRUE(open_trace(work_ / "t.txt").trace->counts_flops());
}

TEST_F(TiReader, AWaitTakesTheOldestMatchAndTheEndTakesTheRest) {
  EXPECT_THAT(read("0 isend 1 5 1\n0 irecv 1 5 2\n0 irecv 1 5 3\n0 test 1 0 5\n0 wait 1 0 5\n"
                   "0 isend 2 0 4"),
              ElementsAre(HasSubstr("request=1"), HasSubstr("request=2"), HasSubstr("request=3"),
                          "MPI_Test polls=1", "MPI_Wait completes=2", HasSubstr("request=2"),
                          "MPI_Finalize completes=1,2,3 continued"));
  EXPECT_THAT(remarks_, ElementsAre(HasSubstr("1 call: 'test'")));
}

TEST_F(TiReader, EveryLayoutGivesTheSameTrace) {
  const Lines expected{"+7 MPI_Recv from=0 tag=0 bytes=8", "MPI_Barrier"};
  work_.write("run/files/a.txt", "0 init\n0 send 1 0 8\n0 barrier\n");
  work_.write("run/files/b.txt", "1 compute 7\n1 recv 0 0 8\n1 barrier");
  work_.write("run/files/README", "These are traces.\n");
  work_.write("run/index", "files/b.txt\r\n\r\nfiles/a.txt");
  work_.write("shared",
              "\xEF\xBB\xBF# two ranks\r\n1\tcompute  7 \r\n  0 send 1 0 8\r\n\r\n"
              "1 recv 0 0 8\r\n0 barrier\r\n1 barrier");
  work_.write("twice", "shared\nshared\n");
  for (const char* input : {"run/index", "run", "run/files", "shared", "twice"}) {
    EXPECT_EQ(records(input, 1), expected) << input;
  }
  work_.write("run/moved", "/elsewhere/files/a.txt\n/elsewhere/files/b.txt\n");
  EXPECT_EQ(records("run/moved", 1), expected);
}

TEST_F(TiReader, FaultsAreNamedWithTheirLine) {
  const std::map<std::string, std::string> cases{
      {"0 sned 1 0 8", "did you mean 'send'?"},
      {"0 send 1 8", "write 'RANK send DESTINATION TAG COUNT [TYPE]'"},
      {"0 send 3 0 8", "ranks 0 to 2"},
      {"0 send 1 -444 8", "negative"},
      {"0 send 1 0 8 -1", "derived type"},
      {"0 send 1 0 8 60", "not one of SMPI's datatypes"},
      {"0 send 1 0 1e30", "out of range"},
      {"0 compute 1,5", "no comma"},
      {"0 compute nan", "not a number"},
      {"0 compute -1", "out of range"},
      {"0 wait 1 0 0", "no pending request"},
      {"0 waitAny 2", "does not record"},
      {"0 gather 1 1 0 6", "write all five arguments"},
      {"0 gatherv 1 1 1", "takes 4 to 7 arguments"},
      {"0 barrier\r1 barrier", "carriage return"},
      {"p0 init", "'p0' is not a rank"},
      {"99999999 init", "is not a rank"}};
  for (const auto& [line, cause] : cases) {
    work_.write("bad", "0 init\n1 init\n# comment\n2 init\n" + line + "\n");
    EXPECT_THAT(error("bad"), AllOf(HasSubstr("bad:5: error"), HasSubstr(cause))) << line;
  }
}

TEST_F(TiReader, LostAndCutFilesAreNoticed) {
  work_.write("a", "0 init\n0 finalize\n");
  work_.write("c", "2 init\n");
  work_.write("index", "a\nb\nc\n");
  EXPECT_THAT(error("index"), HasSubstr("index:2: error: 'b' is neither a file"));
  work_.write("b", "");
  EXPECT_THAT(error("index"), HasSubstr("b: error: it has no actions"));
  work_.write("b", "0 init\n");
  EXPECT_THAT(error("index"), HasSubstr("rank 0 has actions in"));
  EXPECT_THAT(error("c"), HasSubstr("no action of rank 0"));
  work_.write("b", "1 init\n1 finalize\n");
  records("index", 0);
  EXPECT_THAT(remarks_, ElementsAre(HasSubstr("ranks 2 lack the 'finalize'")));
}

TEST_F(TiReader, GarbledTextGivesAnErrorOrASoundTrace) {
  const std::string sound =
      "0 irecv 1 0 8 1\n1 sendRecv 1 0 1 0 0 0\n0 wait 1 0 0\n1 gather 4 4 1 0 0\n"
      "0 alltoallv 2 1 1 2 1 1\n1 allgatherv 1 1 1 0 0\n0 scatterv 1 1 1 0 1 1\n1 sleep 1\n";
  const std::string_view letters = "0123456789-e. \n#";
  std::mt19937 random{1};
  for (int round = 0; round < 500; ++round) {
    std::string text = sound;
    text[random() % text.size()] = letters[random() % letters.size()];
    work_.write("t", text);
    const std::string message = test::input_error([&] {
      records("t", 0);
      records("t", 1);
    });
    ASSERT_THAT(message, testing::Not(HasSubstr("damaged"))) << text;
  }
}

TEST_F(TiReader, ManyFilesNeedFewDescriptorsAndLeaveNothingBehind) {
  const test::Transcript info = work_.run(
      "gapsim generate halo -n 400 --iterations 1 -o t && mkdir tmp && ulimit -n 32 && "
      "gapsim convert t -o text.ti && TMPDIR=tmp gapsim info text.ti && rmdir tmp");
  EXPECT_EQ(info.status, 0) << info.err;
  EXPECT_THAT(info.out, HasSubstr("1,600 messages"));
}

}  // namespace
}  // namespace gapsim
