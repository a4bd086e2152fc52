#include "sim/platform/flow_solver.hpp"

#include <map>
#include <random>
#include <thread>

#include "tests/sim/platform/support.hpp"

namespace gapsim::test {
namespace {

using Ends = std::map<std::uint32_t, Duration>;

Ends finish(FlowSolver& solver) {
  Ends ends;
  while (const auto ended = solver.advance(Duration::max())) {
    ends[ended->flow] = ended->time;
  }
  return ends;
}

TEST(FlowSolver, ALoneFlowIsExact) {
  const Platform platform =
      cluster(16, "{kind: fat-tree, down: [4, 4], up: [1, 2], bandwidth: 3GB/s}");
  const auto solver = make_flow_solver(platform);
  std::mt19937_64 random{1};
  Duration now = 1000h;
  for (std::uint32_t flow = 0; flow < 1000; ++flow) {
    const Bytes size{random() >> (32 + random() % 32)};
    const TimePerByte cap{static_cast<double>(random() % 1400) / 2};
    ASSERT_FALSE(solver->advance(now));
    solver->start(flow, 0, 15, size, cap);
    now += std::max(cap, route(platform, 0, 15).slowest) * size;
    ASSERT_EQ(finish(*solver), (Ends{{flow, now}}));
    now += 1us;
  }
}

TEST(FlowSolver, SharesLinksByMaxMinFairness) {
  const auto solver = make_flow_solver(cluster(8));
  // Three flows get a third each of node 0's link, which leaves the fourth two thirds of node 1's.
  solver->start(1, 1, 0, 3000_B, {});
  solver->start(2, 2, 0, 3000_B, {});
  solver->start(3, 3, 0, 3000_B, {});
  solver->start(4, 1, 4, 2000_B, {});
  solver->start(5, 0, 1, 1000_B, {});
  EXPECT_EQ(finish(*solver), (Ends{{1, 900ns}, {2, 900ns}, {3, 900ns}, {4, 300ns}, {5, 100ns}}));
}

TEST(FlowSolver, ALateFlowSlowsAnEarlyOneAndACapFreesBandwidth) {
  const auto solver = make_flow_solver(cluster(4, "{kind: switches, count: 2, uplink: 1GB/s}"));
  solver->start(1, 0, 2, 1000_B, {});
  EXPECT_FALSE(solver->advance(400ns));
  solver->start(2, 1, 3, 1000_B, {4000});
  EXPECT_FALSE(solver->advance(1200ns - Duration{1}));
  EXPECT_EQ(solver->advance(1200ns).value().flow, 1);
  EXPECT_EQ(finish(*solver), (Ends{{2, 4400ns}}));
}

TEST(FlowSolver, SharesAMemoryChannelOnlyIfItHasARate) {
  Platform platform = cluster(2);
  for (const auto& [memory, time] : {std::pair{0.0, 50ns}, {40.0, 80ns}}) {
    platform.memory_rate = {memory};
    const auto solver = make_flow_solver(platform);
    solver->start(1, 0, 0, 1000_B, {50});
    solver->start(2, 0, 0, 1000_B, {50});
    solver->start(3, 1, 1, 1000_B, {50});
    solver->start(4, 0, 1, 0_B, {});
    EXPECT_EQ(finish(*solver), (Ends{{1, time}, {2, time}, {3, 50ns}, {4, 0s}}));
  }
}

Ends random_traffic(const Platform& platform) {
  const auto solver = make_flow_solver(platform);
  std::mt19937 random{3};
  Ends ends;
  for (std::uint32_t flow = 0; flow < 300; ++flow) {
    while (const auto ended = solver->advance(flow * 20ns)) {
      ends[ended->flow] = ended->time;
    }
    const auto from = static_cast<NodeId>(random() % 8);
    const auto to = static_cast<NodeId>(8 + random() % 8);
    solver->start(flow, from, to, Bytes{1 + random() % 2000}, {});
  }
  ends.merge(finish(*solver));
  return ends;
}

TEST(FlowSolver, SolversDoNotDisturbEachOther) {
  const Platform platform = cluster(16, "{kind: fat-tree, down: [4, 4], up: [1, 2]}");
  const Ends alone = random_traffic(platform);
  ASSERT_EQ(alone.size(), 300);
  make_flow_solver(platform)->start(0, 0, 9, 1_MiB, {});
  const auto waiting = make_flow_solver(platform);
  waiting->start(0, 0, 9, 1000_B, {});
  std::vector<Ends> together(3);
  {
    std::vector<std::jthread> threads;
    threads.reserve(together.size());
    for (Ends& ends : together) {
      threads.emplace_back([&] { ends = random_traffic(platform); });
    }
  }
  EXPECT_THAT(together, testing::Each(alone));
  EXPECT_EQ(finish(*waiting), (Ends{{0, 100ns}}));
}

}  // namespace
}  // namespace gapsim::test
