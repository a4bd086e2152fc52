#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/sim/trace/recording.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

enum Function : std::uint16_t { init, send, startall, sendrecv, poll, control, odd, finalize };

/// Two ranks that run for 10 ms. Rank 1's clock is 5 s ahead, and it starts 1 ms late.
void record(const std::filesystem::path& directory, bool killed = false) {
  test::start_trace(directory, 2, !killed);
  const std::array<std::int64_t, 3> received{1, 0, 50};
  const std::array<std::int64_t, 1> polls{1000};
  const std::array<std::int64_t, 1> two_ms{2'000'000};
  const auto sent = [](Function function, Rank peer, Bytes size, Flag flags = Flag::none) {
    return Call{function, Operation::send, flags, peer, 0, blocking, CommunicatorId::world, size};
  };

  test::RankFile first{directory, 0};
  first->note(FunctionNames{{"MPI_Init", "MPI_Send", "MPI_Startall", "MPI_Sendrecv", "MPI_Test",
                             "MPI_Pcontrol", "MPI_Odd", "MPI_Finalize"}});
  first->note(Host{"caf\xE9\x1b[2J", {0, 1}});
  first->note(Communicator{CommunicatorId{40}, {0, 1}, {}, {2, 1}, {1, 0}});
  first.append({.function = init}, 0ms, 300ms);
  first.append(sent(send, 1, 100_B), 1ms);
  first.append(sent(send, no_rank, 1000_B));
  first.append(sent(send, 1, 1000_B, Flag::cancelled));
  first.append(sent(startall, 1, 20_B));
  first.append(sent(startall, 1, 3_B, Flag::continued));
  first.append({.function = sendrecv,
                .operation = Operation::sendrecv,
                .peer = 1,
                .bytes = 4_B,
                .values = received});
  first.append({.function = control, .operation = Operation::phase, .tag = 2});
  first.append({.function = poll, .operation = Operation::poll, .values = polls});
  first.append({.function = odd, .operation = Operation::unmodelled, .values = two_ms}, 0ms, 2ms);
  first.append({.function = finalize}, 1ms);
  first->finish();

  test::RankFile second{directory, 1, 4096, 5s};
  second->note(Host{"other", {3}});
  second->note(ClockOffset{5s, -5s, 2us});
  second.append({.function = init}, 0ms, 301ms);
  second.append({.function = finalize}, 9ms);
  killed ? second->flush() : second->finish();
}

TEST(Info, CountsTheProgramsOwnCallsAndMessages) {
  const test::Workspace work;
  record(work / "t");
  const json info = json::parse(work.run("gapsim info t --json").out);
  EXPECT_EQ(info["ranks"], 2);
  EXPECT_EQ(info["complete"], true);
  EXPECT_DOUBLE_EQ(info["measured_seconds"], 0.010);
  EXPECT_EQ(info["calls"], json::parse(R"({"MPI_Init": 2, "MPI_Send": 3, "MPI_Startall": 1,
      "MPI_Sendrecv": 1, "MPI_Test": 1000, "MPI_Pcontrol": 1, "MPI_Odd": 1, "MPI_Finalize": 2})"));
  EXPECT_EQ(info["p2p_messages"], 4);
  EXPECT_EQ(info["p2p_bytes"], 127);
  EXPECT_DOUBLE_EQ(info["unmodelled"]["MPI_Odd"]["percent"], 10);
  EXPECT_DOUBLE_EQ(info["phases"][1]["rank_seconds"], 0.003);
  EXPECT_EQ(info["hosts"][0]["name"], "caf\uFFFD\x1b[2J");
  EXPECT_EQ(info["hosts"][1]["clock_offset_seconds"], -5);
}

TEST(Info, ShowsTheLayoutAndWhatIsNotModelled) {
  const test::Workspace work;
  record(work / "t");
  const std::string text = work.run("gapsim info t").out;
  EXPECT_THAT(text, ContainsRegex("Run time +10 ms"));
  EXPECT_THAT(text, ContainsRegex("Not modelled.*MPI_Odd +1 +1 ms +10.0%"));
  EXPECT_THAT(text, ContainsRegex("other +1 +3 +own CPUs +-5.000000 s +2 us"));
  EXPECT_THAT(text, HasSubstr("Cartesian 2x1, periodic 1,0"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

TEST(Info, NamesTheRanksOfAKilledJob) {
  const test::Workspace work;
  record(work / "t", true);
  EXPECT_THAT(work.run("gapsim info t").out, ContainsRegex("Incomplete.* on ranks 1\n"));
  EXPECT_EQ(json::parse(work.run("gapsim info t --json").out)["complete"], false);
}

TEST(Info, AGeneratedTraceHasNoMeasuredTime) {
  const test::Workspace work;
  const json info = json::parse(work.run("gapsim generate halo -o t && gapsim info --json t").out);
  EXPECT_TRUE(info.at("measured_seconds").is_null());
  EXPECT_EQ(info["operations"], 4 * 10 * (1 + 4 + 4));
}

TEST(Info, RefusesWhatIsNoTrace) {
  const test::Workspace work;
  work.write("papers/notes.txt", "Nothing to see.\n");
  for (const std::string path : {"absent", "papers", "papers/notes.txt"}) {
    const test::Transcript refusal = work.run("gapsim info " + path);
    EXPECT_EQ(refusal.status, 2);
    EXPECT_THAT(refusal.err, ContainsRegex("^" + path + ": error: no.* trace.*fix: "));
  }
}

TEST(Dump, ShowsChosenRanksOnTheCommonClock) {
  const test::Workspace work;
  record(work / "t");
  EXPECT_EQ(work.run("gapsim dump t --rank 1 | tr -s ' '").out,
            " rank record ns_before start_ns ns_in call\n"
            " 1 0 0 -300000000 301000000 MPI_Init\n"
            " 1 1 9000000 10000000 0 MPI_Finalize\n");
  EXPECT_THAT(work.run("gapsim dump t -r 0-1").out,
              HasSubstr("MPI_Sendrecv to=1 tag=0 bytes=4 from=1 tag=0 bytes=50\n"));
  for (const std::string ranks : {"2", "1-0", "0,", "x"}) {
    EXPECT_THAT(work.run("gapsim dump t --rank " + ranks).err, HasSubstr("from 0 to 1"));
  }
}

TEST(Dump, IsQuietOnAClosedPipeButNotOnAFullDisk) {
  const test::Workspace work;
  work.run("gapsim generate sweep --ranks 64 -o t");
  for (const std::string setup : {"", "trap '' PIPE; "}) {
    const test::Transcript head = work.run(setup + "gapsim dump t | head -n 2");
    EXPECT_THAT(head.out, HasSubstr("MPI_Init"));
    EXPECT_EQ(head.err, "");
  }
  EXPECT_EQ(work.run("gapsim dump t >/dev/full").status, 2);
}

}  // namespace
}  // namespace gapsim
