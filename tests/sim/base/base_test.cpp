#include <gmock/gmock.h>

#include <array>

#include "sim/base/error.hpp"
#include "sim/base/files.hpp"
#include "sim/base/text.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

TEST(Text, PicksTheHandiestUnit) {
  EXPECT_EQ(to_text(Duration{12'346us}), "12.35 ms");
  EXPECT_EQ(to_text(Duration{999'999ns}), "1 ms");
  EXPECT_EQ(to_text(Duration{-1500ns}), "-1.5 us");
  EXPECT_EQ(to_text(Duration{24h}), "86400 s");
  EXPECT_EQ(to_text(64_KiB), "64 KiB");
  EXPECT_EQ(to_text(TimePerByte{80}), "12.5 GB/s");
}

TEST(Text, JoinsRunsOfNumbers) { EXPECT_EQ(as_ranges(std::array{0, 1, 2, 5, 7, 8}), "0-2,5,7-8"); }

TEST(Errors, NameFileLineCauseAndFix) {
  EXPECT_STREQ((InputError{{"a.yaml", 3}, "why", "how"}.what()),
               "a.yaml:3: error: why\n  fix: how");
}

TEST(Errors, SuggestOnlyWhatIsNear) {
  constexpr std::array<std::string_view, 3> keys{"L", "bandwidth", "eager_limit"};
  EXPECT_EQ(suggest("bandwith", keys), "did you mean 'bandwidth'?");
  EXPECT_EQ(suggest("l", keys), "did you mean 'L'?");
  EXPECT_EQ(suggest("x", keys), "use one of: L, bandwidth, eager_limit");
}

TEST(Files, DropAByteOrderMark) {
  const test::Workspace here;
  EXPECT_EQ(read_text(here.write("a", "\xEF\xBB\xBFtext"), "file"), "text");
}

TEST(Files, AFailedWriteSaysWhy) {
  const test::Workspace here;
  EXPECT_THAT(test::input_error([&] { write_text(here / "missing/a", "text"); }),
              HasSubstr("No such file"));
}

}  // namespace
}  // namespace gapsim
