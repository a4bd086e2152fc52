#include <fmt/core.h>
#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "sim/trace/measured_cursor.hpp"
#include "sim/trace/trace_writer.hpp"
#include "tests/sim/trace/recording.hpp"
#include "tests/support/records.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;
using test::input_error;
using test::RankFile;
using test::start_trace;
using testing::AllOf;
using testing::HasSubstr;

const FunctionNames names{{"MPI_First", "MPI_Second", "MPI_Third"}};

/// Every stored field.
std::string spelt(const Call& call, Nanoseconds compute, Nanoseconds end) {
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} +{} @{}:", call.function,
                  static_cast<int>(call.operation), static_cast<int>(call.flags), call.peer,
                  call.tag, call.request, static_cast<int>(call.communicator), count(call.bytes),
                  call.element_size, call.site, compute.count(), end.count());
  for (const std::int64_t value : call.values) {
    text += " " + std::to_string(value);
  }
  return text;
}

std::vector<std::string> read_all(const fs::path& directory) {
  const Trace trace{directory};
  std::vector<std::string> records;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    for (MeasuredCursor cursor{trace, rank}; const Call* call = cursor.next();) {
      records.push_back(spelt(*call, cursor.compute(), cursor.end()));
    }
  }
  return records;
}

class RandomCalls {
 public:
  RandomCalls(unsigned seed, Rank ranks) : random_{seed}, ranks_{ranks} {}

  /// Of every magnitude up to `bits`.
  std::uint64_t number(unsigned bits) { return random_() >> (63 - random_() % bits); }

  Call next() {
    if (!made_.empty() && random_() % 2 == 0) {
      return made_[random_() % made_.size()];
    }
    constexpr std::array kinds{Operation::send, Operation::receive, Operation::wait,
                               Operation::alltoallv, Operation::allreduce};
    Call call{.function = static_cast<std::uint16_t>(random_() % names.names.size()),
              .operation = kinds.at(random_() % kinds.size()),
              .flags = static_cast<Flag>(number(7)),
              .peer = static_cast<Rank>(random_() % ranks_),
              .tag = static_cast<std::int32_t>(number(31)),
              .request = static_cast<RequestSlot>(number(24)),
              .bytes = Bytes{number(48)},
              .element_size = number(20),
              .site = number(64)};
    std::vector<std::int64_t>& values = values_.emplace_back();
    values.resize(call.operation == Operation::wait ? number(7) : 0);
    values.resize(call.operation == Operation::alltoallv ? 2UL * ranks_ : values.size());
    std::ranges::generate(values, [&] { return 1 + number(23); });
    call.values = values;
    return made_.emplace_back(call);
  }

 private:
  std::mt19937_64 random_;
  Rank ranks_;
  std::vector<Call> made_;
  std::deque<std::vector<std::int64_t>> values_;
};

/// Returns what a reader should find.
std::vector<std::string> write_random(const fs::path& directory, unsigned seed, Rank ranks,
                                      int records, std::size_t budget) {
  RandomCalls random{seed, ranks};
  std::vector<std::string> expected;
  for (Rank rank = 0; rank < ranks; ++rank) {
    Nanoseconds clock{random.number(50)};
    RankFile file{directory, rank, budget, clock};
    file->note(names);
    for (int record = 0; record < records; ++record) {
      const Call call = random.next();
      const Nanoseconds compute{random.number(40)};
      const Nanoseconds duration{random.number(40)};
      file.append(call, compute, duration);
      expected.push_back(spelt(call, compute, clock += compute + duration));
    }
    file->finish();
  }
  return expected;
}

void overwrite(const fs::path& file, std::string_view bytes) {
  std::ofstream{file, std::ios::binary} << bytes;
}

TEST(TraceFormat, RandomRecordsComeBackAsWritten) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    const test::Workspace work;
    const auto ranks = static_cast<Rank>(1 + seed % 3);
    const auto expected = write_random(start_trace(work / "t", ranks), seed, ranks,
                                       static_cast<int>(seed * seed * 2), 64U << (seed % 14));
    ASSERT_EQ(read_all(work / "t"), expected) << "seed " << seed;
  }
}

TEST(TraceFormat, OutcomesReachTheirCallsInAnyBlock) {
  const test::Workspace work;
  constexpr int receives = 300;
  {
    RankFile file{start_trace(work / "t", 1), 0, 256};
    file->note(names);
    for (int i = 0; i < receives; ++i) {
      file.append({.operation = Operation::receive,
                   .flags = Flag::wildcard,
                   .peer = any_rank,
                   .tag = any_tag});
    }
    for (int i = receives - 1; i >= 0; --i) {
      if (i % 3 != 0) {
        file->amend({static_cast<CallNumber>(i), 0, i, 8_B, i % 3 == 2});
      }
    }
    file->finish();
  }
  const std::vector<std::string> records = test::records_of(Trace{work / "t"}, 0);
  ASSERT_EQ(records.size(), receives);
  for (int i = 0; i < receives; ++i) {
    const std::array<std::string, 3> expected{"from=any tag=any bytes=0 wildcard",
                                              fmt::format("from=0 tag={} bytes=8 wildcard", i),
                                              "from=any tag=any bytes=0 wildcard cancelled"};
    ASSERT_EQ(records[i], "MPI_First " + expected.at(i % 3));
  }
}

TEST(TraceFormat, EveryFlippedBitIsAnErrorOrChangesNothing) {
  const test::Workspace work;
  const auto expected = write_random(start_trace(work / "t", 1), 3, 1, 12, 300);
  for (const fs::path& file : {work / "t/rank-0.blocks", work / "t/manifest.yaml"}) {
    const std::string sound = read_text(file, "file");
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
      std::string damaged = sound;
      damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
      overwrite(file, damaged);
      const std::string error =
          input_error([&] { ASSERT_EQ(read_all(work / "t"), expected) << bit; });
      refused += error.empty() ? 0 : 1;
    }
    overwrite(file, sound);
    EXPECT_GT(refused, 7 * sound.size());
  }
}

TEST(TraceFormat, EveryCutOfAFinishedTraceIsAnError) {
  const test::Workspace work;
  write_random(start_trace(work / "t", 2), 4, 2, 20, 300);
  const fs::path file = work / "t/rank-1.blocks";
  for (std::uintmax_t size = fs::file_size(file); size-- > 0;) {
    fs::resize_file(file, size);
    ASSERT_THAT(input_error([&] { read_all(work / "t"); }), HasSubstr("rank-1.blocks")) << size;
  }
}

TEST(TraceFormat, AKilledJobKeepsItsWholeBlocks) {
  const test::Workspace work;
  const auto all = write_random(start_trace(work / "t", 1, false), 5, 1, 60, 300);
  const fs::path file = work / "t/rank-0.blocks";
  EXPECT_TRUE(Trace{work / "t"}.complete());  // It died after its last block.
  std::size_t before = all.size();
  for (std::uintmax_t size = fs::file_size(file) - 1; size > 200; size -= 7) {
    fs::resize_file(file, size);
    ASSERT_FALSE(Trace{work / "t"}.complete());
    const std::vector<std::string> kept = read_all(work / "t");
    ASSERT_LE(kept.size(), before);
    ASSERT_LE(before - kept.size(), 20);
    ASSERT_TRUE(std::equal(kept.begin(), kept.end(), all.begin()));
    before = kept.size();
  }
  EXPECT_LT(before, 10);
}

TEST(TraceFormat, MissingAndRepeatedRanksAreNamed) {
  const test::Workspace work;
  write_random(start_trace(work / "t", 4), 6, 4, 3, 300);
  const auto error = [&] { return input_error([&] { read_all(work / "t"); }); };
  fs::copy_file(work / "t/rank-1.blocks", work / "t/rank-1 copy.blocks");
  EXPECT_THAT(error(), HasSubstr("rank 1 stands in the trace twice"));
  fs::rename(work / "t/rank-1 copy.blocks", work / "t/._rank-1.blocks");
  EXPECT_EQ(error(), "");
  fs::remove(work / "t/rank-2.blocks");
  EXPECT_THAT(error(), AllOf(HasSubstr("rank-2.blocks"), HasSubstr("rank 2 is missing")));
}

TEST(TraceFormat, ANewerVersionIsRefused) {
  const test::Workspace work;
  work.write("t/manifest.yaml", "format: gapsim-trace\nversion: 2\nranks: 1\ncomplete: true\n");
  EXPECT_THAT(input_error([&] { read_all(work / "t"); }),
              AllOf(HasSubstr("manifest.yaml:2"), HasSubstr("newer gapsim")));
}

TEST(TraceFormat, ThousandsOfFilesNeedFewDescriptors) {
  const test::Workspace work;
  start_trace(work / "t", 4096);
  for (Rank rank = 0; rank < 4096; ++rank) {
    RankFile file{work / "t", rank};
    file->note(names);
    file.append({.operation = Operation::send, .peer = rank ^ 1, .bytes = 1_B});
    file->finish();
  }
  const test::Transcript info = work.run("ulimit -n 256; gapsim info t");
  EXPECT_THAT(info.out, HasSubstr("4,096 messages, 4 KiB")) << info.err;
}

TEST(TraceFormat, CallsThatWouldMisleadAReplayAreRefused) {
  const std::array<std::int64_t, 3> three{0, 0, 0};
  const std::vector<std::pair<Call, std::string>> cases{
      {{.function = 9}, "unknown kind"},
      {{.operation = Operation::send, .peer = 2}, "impossible peer"},
      {{.operation = Operation::send, .peer = any_rank}, "impossible peer"},
      {{.operation = Operation::bcast}, "impossible peer"},
      {{.operation = Operation::wait, .values = three}, "impossible arguments"},
      {{.operation = Operation::alltoallv, .values = three}, "impossible arguments"},
      {{.request = max_request_slot + 1}, "beyond the limits"},
      {{.operation = Operation::barrier, .communicator = CommunicatorId{7}}, "not in"},
      {{.operation = Operation::barrier, .communicator = CommunicatorId{8}}, "never defined"}};
  for (const auto& [call, cause] : cases) {
    const test::Workspace work;
    TraceWriter writer{work / "t", 2};
    writer.function("MPI_Any");
    writer.begin_rank(0);
    writer.append(call);
    writer.begin_rank(1);
    writer.note(Communicator{CommunicatorId{7}, {1}});
    writer.commit();
    EXPECT_THAT(input_error([&] { read_all(work / "t"); }), HasSubstr(cause));
  }
}

TEST(TraceFormat, AnUncommittedTraceLeavesNothing) {
  const test::Workspace work;
  {
    TraceWriter writer{work / "t", 1};
    writer.begin_rank(0);
    EXPECT_FALSE(fs::exists(work / "t"));
  }
  EXPECT_EQ(work.run("ls").out, "");
}

TEST(TraceFormat, MembersSeeTheirOwnGroupFirst) {
  Communicators communicators;
  communicators.start(6, 6);
  communicators.define({CommunicatorId{99}, {4, 0, 2}, {5, 1}});
  const Membership view = communicators.seen_by(1, *communicators.find(CommunicatorId{99}));
  EXPECT_EQ(view.position, 1);
  EXPECT_FALSE(view.first_group);
  EXPECT_EQ(view.rank_at(2), 4);
  EXPECT_EQ(view.position_of(2), 4);
  EXPECT_EQ(view.position_of(3), -1);
  EXPECT_THROW(communicators.define({CommunicatorId{100}, {1, 1}}), FormatError);
}

TEST(TraceFormat, ClocksFollowTheLineThroughTheirOffsets) {
  const std::array<ClockOffset, 2> offsets{{{10s, 1ms}, {20s, 2ms}}};
  const ClockMap clock{offsets};
  EXPECT_EQ(clock(10s), 10s + 1ms);
  EXPECT_LE(abs(clock(15s) - (15s + 1500us)), 1ns);
  EXPECT_DOUBLE_EQ(clock.drift(), 100e-6);
}

}  // namespace
}  // namespace gapsim
