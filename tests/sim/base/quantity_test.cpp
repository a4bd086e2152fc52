#include "sim/base/quantity.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tests/support/workspace.hpp"

namespace gapsim::test {
namespace {

using testing::HasSubstr;

TEST(Quantity, ReadsValuesAsPeopleTypeThem) {
  for (const char* text : {"1.5us", "1.5 us", "1.5\u00b5s", "1.5 \u03bcs", "1.5\u00a0usec",
                           "1.5e-6s", "1500ns", "+.0015 ms", "1.5E3ns"}) {
    EXPECT_EQ(parse_duration({text}), 1500ns) << text;
  }
  for (const char* text :
       {"100Gbps", "100 Gb/s", "100Gbit/s", "12.5GB/s", "12.5GBps", "12500 MB/s"}) {
    EXPECT_EQ(parse_bandwidth({text}).picoseconds, 80) << text;
  }
  for (const char* text : {"0.1ns/B", "100 ps/B", "0.1us/kB", "1e-10s/byte"}) {
    EXPECT_EQ(parse_time_per_byte({text}).picoseconds, 100) << text;
  }
  for (const char* text : {"2.5Gf", "2.5 GFLOPS", "2500Mflop/s"}) {
    EXPECT_EQ(parse_flop_rate({text}).per_second, 2.5e9) << text;
  }
  EXPECT_EQ(parse_size({"64KiB"}), 65536_B);
  EXPECT_EQ(parse_size({"64 kB"}), 64000_B);
  EXPECT_EQ(parse_size({"1.5MiB"}), 1536_KiB);
  EXPECT_EQ(parse_duration({"0"}), 0s);
  EXPECT_EQ(parse_duration({"-1us"}, Sign::any), -1us);
  EXPECT_EQ(parse_percentage({"5 %"}), 0.05);
  EXPECT_EQ(parse_factor({"0.5x"}), 0.5);
  EXPECT_EQ(parse_integer({"1e3"}, 1, 1000), 1000);
}

TEST(Quantity, NamesWhatIsWrong) {
  const auto time = [](const char* text) {
    return input_error([&] { parse_duration({text, "latency", {"a.yaml", 12}}); });
  };
  EXPECT_EQ(time("1.5"),
            "a.yaml:12: error: latency '1.5' has no unit\n"
            "  fix: add ns, us, ms or s, as in '1.5us'");
  EXPECT_THAT(time("1,5us"), HasSubstr("decimal comma"));
  EXPECT_THAT(time("-1us"), HasSubstr("negative"));
  EXPECT_THAT(time("1GB"), HasSubstr("wrong unit, 'GB'"));
  EXPECT_THAT(time("1e30s"), HasSubstr("out of range"));
  for (const char* text : {"", "us", "nan us", "inf s", "1e99999s"}) {
    EXPECT_THAT(time(text), HasSubstr("not a number")) << text;
  }
  EXPECT_THAT(input_error([] { parse_bandwidth({"0GB/s"}); }), HasSubstr("out of range"));
  EXPECT_THAT(input_error([] { parse_integer({"1.5"}, 1, 9); }), HasSubstr("not a whole number"));
}

TEST(Quantity, NeverTakesBitsForBytes) {
  EXPECT_THAT(input_error([] { parse_size({"64Kb"}); }), HasSubstr("b a bit"));
  EXPECT_THAT(input_error([] { parse_time_per_byte({"1ns/b"}); }), HasSubstr("b a bit"));
  EXPECT_THAT(input_error([] { parse_bandwidth({"10gb/s"}); }), HasSubstr("b a bit"));
  EXPECT_THAT(input_error([] { parse_bandwidth({"10GBPS"}); }), HasSubstr("wrong unit"));
}

TEST(Quantity, SpellsValuesShortlyAndExactly) {
  EXPECT_EQ(spell(Duration{2500ns}), "2.5us");
  EXPECT_EQ(spell(Duration{1'234'567}, 4), "1.235us");
  EXPECT_EQ(spell(Duration{7200s}), "7200s");
  EXPECT_EQ(spell(64_KiB), "64KiB");
  EXPECT_EQ(spell(4040_B), "4040B");
  EXPECT_EQ(spell_bandwidth(parse_bandwidth({"3GB/s"})), "3GB/s");
  std::mt19937_64 random{5};
  for (int trial = 0; trial < 2000; ++trial) {
    const Duration time{static_cast<std::int64_t>(random() >> (5 + random() % 59))};
    const TimePerByte rate{std::exp(std::uniform_real_distribution{-15.0, 25.0}(random))};
    ASSERT_EQ(parse_duration({spell(time)}), time);
    ASSERT_EQ(parse_time_per_byte({spell_time_per_byte(rate)}), rate);
    ASSERT_EQ(parse_bandwidth({spell_bandwidth(rate)}), rate);
  }
}

}  // namespace
}  // namespace gapsim::test
