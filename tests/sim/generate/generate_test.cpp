#include "sim/generate/generate.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "sim/base/files.hpp"
#include "sim/trace/summary.hpp"
#include "tests/support/records.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Generate : public testing::Test {
 protected:
  Trace make(std::string_view workload, const WorkloadSettings& settings) {
    const std::filesystem::path directory = work_ / std::to_string(++made_);
    generate(workload, settings, directory);
    return Trace{directory};
  }

  test::Workspace work_;
  int made_ = 0;
};

/// For each source, destination and tag, the sizes in the order of posting.
using Channels = std::map<std::array<std::int32_t, 3>, std::vector<Bytes>>;

Channels channels(const Trace& trace, Operation side) {
  Channels all;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    for (Cursor cursor{trace, rank}; const Call* call = cursor.next();) {
      if (call->operation == side) {
        const bool sends = side == Operation::send;
        all[{sends ? rank : call->peer, sends ? call->peer : rank, call->tag}].push_back(
            call->bytes);
      }
    }
  }
  return all;
}

TEST_F(Generate, EveryWorkloadIsWellFormedAtAnyRankCount) {
  for (const std::string_view workload : workload_names()) {
    for (const Rank ranks : {1, 2, 3, 7, 12, 17, 64}) {
      SCOPED_TRACE(std::string{workload} + " on " + std::to_string(ranks));
      const Trace trace = make(workload, {.ranks = ranks, .iterations = 2, .dimensions = 3});
      EXPECT_EQ(channels(trace, Operation::send), channels(trace, Operation::receive));
      const std::vector<std::string> last = test::records_of(trace, ranks - 1);
      EXPECT_EQ(last.front(), "MPI_Init");
      EXPECT_THAT(last.back(), testing::EndsWith("MPI_Finalize"));
    }
  }
}

TEST_F(Generate, MessageCountsFollowFromTheGeometry) {
  const auto messages = [&](std::string_view workload, Rank ranks, int dimensions) {
    const WorkloadSettings settings{.ranks = ranks, .iterations = 3, .dimensions = dimensions};
    return summarize(make(workload, settings)).p2p_messages / 3;
  };
  // A 3 x 4 grid has 17 edges, and each of 4 blocks in 8 octants crosses each edge once.
  EXPECT_EQ(messages("sweep", 12, 2), 17 * 4 * 8);
  EXPECT_EQ(messages("sweep", 7, 2), 6 * 4 * 8);
  EXPECT_EQ(messages("halo", 12, 2), 12 * 4);
  EXPECT_EQ(messages("halo", 27, 3), 27 * 6);
  EXPECT_EQ(messages("all-to-all", 9, 2), 9 * 8);
  EXPECT_EQ(messages("random", 10, 2), 10 * 4);
  EXPECT_EQ(messages("random", 11, 2), 10 * 4);
}

TEST_F(Generate, TheSweepStartsAtEachCornerInTurn) {
  const Trace trace = make("sweep", {.ranks = 9, .iterations = 1, .size = 8_B, .blocks = 1});
  const std::vector<std::string> centre = test::records_of(trace, 4);
  EXPECT_THAT(std::vector(centre.begin() + 1, centre.begin() + 5),
              ElementsAre("MPI_Recv from=5 tag=0 bytes=8", "MPI_Recv from=7 tag=1 bytes=8",
                          "+10000 MPI_Send to=3 tag=0 bytes=8", "MPI_Send to=1 tag=1 bytes=8"));
  EXPECT_EQ(centre[10], "MPI_Recv from=1 tag=1 bytes=8");
  EXPECT_EQ(centre[17], "MPI_Recv from=3 tag=0 bytes=8");
  EXPECT_EQ(centre[33], "MPI_Allreduce bytes=8");
}

TEST_F(Generate, RandomPairsReachEveryoneWithTheMeanSize) {
  const Trace trace = make("random", {.ranks = 24, .iterations = 100, .size = 1000_B});
  std::set<std::pair<Rank, Rank>> pairs;
  for (const auto& [channel, sizes] : channels(trace, Operation::send)) {
    pairs.emplace(channel[0], channel[1]);
  }
  EXPECT_EQ(pairs.size(), 24 * 23);
  const TraceSummary summary = summarize(trace);
  EXPECT_NEAR(static_cast<double>(count(summary.p2p_bytes)), 9600 * 1000, 9600 * 20);
}

TEST_F(Generate, NoiseHasTheStatedMeanAndSpread) {
  constexpr int draws = 20000;
  const Trace trace = make("barrier", {.ranks = 1, .iterations = draws, .noise = 0.3});
  double sum = 0;
  double squares = 0;
  for (Cursor cursor{trace, 0}; cursor.next() != nullptr;) {
    const double slowdown = to_seconds(cursor.compute()) / 10e-6;
    sum += slowdown;
    squares += slowdown * slowdown;
  }
  EXPECT_NEAR(sum / draws, 1, 0.01);
  EXPECT_NEAR(std::sqrt(squares / draws - std::pow(sum / draws, 2)), 0.3, 0.01);
}

TEST_F(Generate, TheSeedDecidesEverything) {
  const auto with_seed = [&](std::uint64_t seed, Rank rank) {
    return test::records_of(make("barrier", {.noise = 0.1, .seed = seed}), rank);
  };
  EXPECT_EQ(with_seed(5, 1), with_seed(5, 1));
  EXPECT_NE(with_seed(5, 1), with_seed(6, 1));
  EXPECT_NE(with_seed(5, 1), with_seed(5, 2));
}

TEST_F(Generate, TheCommandTakesUnits) {
  ASSERT_EQ(work_.run("gapsim generate scatterv -n 2 --size 1KiB --compute 1.5ms -o t").status, 0);
  EXPECT_THAT(test::records_of(Trace{work_ / "t"}, 0),
              Contains("+1500000 MPI_Scatterv root=0 bytes=1024 blocks=1024,1024").Times(10));
}

TEST_F(Generate, BadRequestsAreRefusedAndWriteNothing) {
  for (const auto& [arguments, message] :
       std::map<std::string, std::string>{{"swep", "did you mean 'sweep'?"},
                                          {"sweep --ranks 0", "--ranks"},
                                          {"alltoallv --ranks 1000000", "1 to 32,768"},
                                          {"halo --iterations -1", "--iterations"},
                                          {"halo --compute 10", "no unit"}}) {
    const test::Transcript refusal = work_.run("gapsim generate -o t " + arguments);
    EXPECT_EQ(refusal.status, 2) << arguments;
    EXPECT_THAT(refusal.err, HasSubstr(message));
    EXPECT_EQ(work_.run("ls").out, "");
  }
  work_.write("t/notes.txt", "mine");
  EXPECT_THAT(work_.run("gapsim generate sweep -o t").err, HasSubstr("exists already"));
  EXPECT_EQ(read_text(work_ / "t/notes.txt", "notes"), "mine");
}

}  // namespace
}  // namespace gapsim
