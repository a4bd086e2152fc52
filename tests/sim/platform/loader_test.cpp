#include <gmock/gmock.h>

#include "sim/platform/placement.hpp"
#include "sim/platform/platform_file.hpp"

namespace gapsim {
namespace {

TEST(Loader, ReadsTheSmallestPlatform) {
  const Platform platform = parse_platform(
      "nodes: {count: 1024, cores: 1}\n"
      "network: {L: 2.5us, o: 1.5us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}\n",
      {"within_node.L=100ns", "network.bandwidth=100Gbps"});
  EXPECT_EQ(platform.between_nodes.one_way_time(1001_B), 5580ns);
  EXPECT_EQ(parse_platform(to_yaml(platform)).within_node, platform.within_node);
  EXPECT_THAT(place(platform, 3, {}).node_of_rank, testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace gapsim
