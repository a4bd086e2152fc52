#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

test::Transcript campaign(const test::Workspace& work, const std::string& arguments) {
  return work.run("python3 -B '" + test::source_file("validation/campaign").string() +
                  "' --results results --held-out " + arguments);
}

// The wire sets these times, and other load can only lengthen a run or a calibration. The bounds
// allow for that, and still exclude a model that loses the network or counts it twice.
TEST(Campaign, PredictsAShapedLinkFromARecordingInSharedMemory) {
  const test::Workspace work;
  if (const test::Transcript check = work.run("gapsim-testbed --check"); check.status != 0) {
    GTEST_SKIP() << check.err;
  }
  const std::string slice = "--json --budget 3s 2x50/bcast-large 2x50/allgather-small";
  const test::Transcript first = campaign(work, slice);
  ASSERT_EQ(first.status, 0) << first.err;

  const auto cases = nlohmann::json::parse(first.out).at("cases");
  ASSERT_EQ(cases.size(), 2U);
  for (const auto& outcome : cases) {
    SCOPED_TRACE(outcome.dump());
    const double fastest = std::ranges::min(outcome.at("real_seconds").get<std::vector<double>>());
    const auto share = [&](const char* predictor) {
      return outcome.at("predicted_seconds").at(predictor).get<double>() / fastest;
    };
    EXPECT_THAT(share("gapsim"), testing::AllOf(testing::Gt(0.55), testing::Lt(1.8)));
    EXPECT_GT(share("smpi"), 0.3);
    EXPECT_LT(share("free"), 0.3);
  }

  const test::Transcript again = campaign(work, slice);
  EXPECT_EQ(again.err, "") << "no real run is repeated";
  EXPECT_EQ(again.out, first.out);
}

TEST(Campaign, SaysWhatIsMissing) {
  const test::Workspace work;
  const test::Transcript unknown = campaign(work, "3x7/halo");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no case is called '3x7/halo'"));

  const test::Transcript empty = campaign(work, "--stage report");
  EXPECT_EQ(empty.status, 2);
  EXPECT_THAT(empty.err, HasSubstr("holds no runs"));
}

}  // namespace
}  // namespace gapsim
