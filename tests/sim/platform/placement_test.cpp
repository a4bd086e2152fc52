#include "sim/platform/placement.hpp"

#include <algorithm>

#include "tests/sim/platform/support.hpp"

namespace gapsim::test {
namespace {

using testing::ElementsAre;

/// Nodes of 2, 2 and 4 cores.
Platform small() {
  return parse_platform(network +
                        "nodes: [{names: [a.lab, b.lab], cores: 2}, {count: 1, cores: 4}]");
}

std::vector<NodeId> mapped(Rank ranks, std::string_view mapping) {
  return place(small(), ranks, {}, mapping).node_of_rank;
}

TEST(Placement, KeepsTheRecordedGroupingWhereItFits) {
  const auto from = [](const std::vector<std::int32_t>& recorded) {
    return place(small(), static_cast<Rank>(recorded.size()), recorded);
  };
  EXPECT_THAT(from({0, 1, 0, 2}).node_of_rank, ElementsAre(0, 1, 0, 2));
  EXPECT_THAT(from({0, 0, 0, 1}).node_of_rank, ElementsAre(2, 2, 2, 0));
  EXPECT_EQ(from({0, 0, 0, 1}).description, "grouped into nodes as recorded");
  EXPECT_THAT(from({0, 1, 2, 3}).node_of_rank, ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(from({0, 0, 0, 0, 0}).node_of_rank, ElementsAre(0, 0, 1, 1, 2));
  EXPECT_THAT(from({0, 1, 2, 3}).description, testing::HasSubstr("cannot hold"));
}

TEST(Placement, FollowsANamedMapping) {
  EXPECT_THAT(mapped(5, ""), ElementsAre(0, 0, 1, 1, 2));
  EXPECT_THAT(mapped(5, "block"), ElementsAre(0, 0, 1, 1, 2));
  EXPECT_THAT(mapped(8, "round-robin"), ElementsAre(0, 1, 2, 0, 1, 2, 2, 2));
  EXPECT_THAT(mapped(8, "random:7"), testing::UnorderedElementsAre(0, 0, 1, 1, 2, 2, 2, 2));
  EXPECT_EQ(mapped(8, "random"), mapped(8, "random:1"));
  EXPECT_NE(mapped(8, "random:7"), mapped(8, "random:8"));
  EXPECT_THAT(input_error([] { mapped(2, "cyclic"); }), says("--map cyclic", "round-robin"));
}

TEST(Placement, RefusesMoreRanksThanCores) {
  EXPECT_THAT(input_error([] { mapped(9, ""); }),
              says("platform.yaml:2:", "9 ranks", "only 8", "--set nodes.cores=3"));
  EXPECT_THAT(input_error([] { place(parse_platform(network, {"nodes.count=2"}), 3, {}); }),
              says("--set nodes.count=2: error", "--set nodes.count=3"));
}

class HostFile : public testing::Test {
 protected:
  std::vector<NodeId> read(Rank ranks, std::string_view text) {
    return mapped(ranks, folder_.write("hosts", text).string());
  }
  std::string fault(Rank ranks, std::string_view text) {
    return input_error([&] { read(ranks, text); });
  }

 private:
  Workspace folder_;
};

TEST_F(HostFile, FillsSlotsInOrder) {
  EXPECT_THAT(
      read(4, "\xEF\xBB\xBF# hosts\r\nb slots = 1  # one\r\n\r\n\tme@a.lab\r\nnode-2 max_slots=3"),
      ElementsAre(1, 0, 0, 2));
  EXPECT_THAT(read(4, "node-2\nb\nnode-2\n"), ElementsAre(2, 2, 1, 1));
  EXPECT_THAT(fault(2, "a\nc slots=1"), says("hosts:2:", "no node 'c'", "a.lab to node-2"));
  EXPECT_THAT(fault(2, "a slot=2"), says("did you mean 'slots'"));
  EXPECT_THAT(fault(2, "a 2"), says("HOST slots=N"));
  EXPECT_THAT(fault(3, "a slots=3"), says("hosts:1:", "than its 2 cores"));
  EXPECT_THAT(fault(3, "a"), says("2 slots for 3 ranks"));
  EXPECT_THAT(fault(1, std::string_view{"a\0\n\0", 4}), says("UTF-16"));
}

TEST_F(HostFile, PlacesEachRankOfARankfile) {
  EXPECT_THAT(read(3, "rank 2=a slot=0:1\r\nrank 0 = +n2 slot=1-2\nrank 1=b.lab slot=0\nrank 3=a"),
              ElementsAre(2, 1, 0));
  EXPECT_THAT(fault(2, "rank 0=a slot=0\nrank 0=b slot=0"), says("hosts:2:", "placed twice"));
  EXPECT_THAT(fault(2, "rank 0=a slot=0"), says("rank 1 is not placed"));
  EXPECT_THAT(fault(2, "rank 0=a slot=0\nb"), says("hosts:2:", "rank 0=HOST"));
}

}  // namespace
}  // namespace gapsim::test
