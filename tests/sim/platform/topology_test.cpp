#include <dlfcn.h>
#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <random>
#include <thread>

#include "sim/base/files.hpp"
#include "tests/sim/platform/support.hpp"

namespace gapsim::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> names(const Platform& platform, NodeId from, NodeId to) {
  std::vector<std::string> found;
  for (const Hop& hop : route(platform, from, to).hops) {
    found.push_back(platform.links()->link_name(hop.link));
  }
  return found;
}

std::string xml_cluster(int nodes, std::string_view kind, std::string_view shape,
                        std::string_view more = "") {
  return simgrid_xml(fmt::format(
      "<cluster id='c' prefix='n' suffix='' radical='0-{}' speed='1Gf' bw='10GBps' lat='100ns' "
      "topology='{}' topo_parameters='{}' {}/>",
      nodes - 1, kind, shape, more));
}

/// Holds a platform to the whole topology as a fresh SimGrid builds it from XML: routes must have
/// the same rates and latency, and share links in the same way. `added` links at each end are ours.
void expect_simgrid_routes(const Platform& ours, const std::string& xml, std::size_t added = 0) {
  const Workspace folder;
  const Platform theirs = load_xml(folder.write("cluster.xml", xml));
  ASSERT_EQ(ours.node_count(), theirs.node_count());
  std::map<LinkId, LinkId> to_theirs;
  std::map<LinkId, LinkId> to_ours;
  std::mt19937 random{7};
  for (int trial = 0; trial < 1500; ++trial) {
    const auto from = static_cast<NodeId>(random() % ours.node_count());
    const auto step = static_cast<NodeId>(random() % (trial % 2 == 0 ? 7 : ours.node_count() - 1));
    const NodeId to = (from + 1 + step) % ours.node_count();
    const Route mine = route(ours, from, to);
    const Route reference = route(theirs, from, to);
    ASSERT_EQ(mine.hops.size(), reference.hops.size() + 2 * added) << from << " to " << to;
    ASSERT_EQ(mine.extra_latency, reference.extra_latency);
    for (std::size_t i = 0; i < reference.hops.size(); ++i) {
      const Hop& a = mine.hops[i + added];
      const Hop& b = reference.hops[i];
      ASSERT_DOUBLE_EQ(a.rate.picoseconds, b.rate.picoseconds);
      ASSERT_EQ(to_theirs.emplace(a.link, b.link).first->second, b.link) << from << " to " << to;
      ASSERT_EQ(to_ours.emplace(b.link, a.link).first->second, a.link) << from << " to " << to;
    }
  }
}

TEST(Star, HasOneLinkEachWayAndNeedsNoSimGrid) {
  const auto simgrid_loaded = [] {
    return read_text("/proc/self/maps", "maps").find("libsimgrid") != std::string::npos;
  };
  const bool loaded_before = simgrid_loaded();
  const Platform plain = cluster(1'000'000);
  EXPECT_EQ(plain.topology, nullptr);
  EXPECT_THAT(names(plain, 3, 999'999), ElementsAre("node 3 out", "node 999999 in"));
  EXPECT_EQ(route(plain, 0, 1).slowest.picoseconds, 100);
  const Platform slow = cluster(4, "{bandwidth: 1GB/s}");
  EXPECT_EQ(route(slow, 0, 1).slowest.picoseconds, 1000);
  EXPECT_FALSE(slow.topology->is_transparent({100}));
  EXPECT_TRUE(
      cluster(4, "{kind: fat-tree, down: [2, 2], up: [1, 1]}").topology->is_transparent({100}));
  EXPECT_EQ(simgrid_loaded(), loaded_before);
}

TEST(Switches, ShareTheirUplinks) {
  const Platform two = cluster(4, "{kind: switches, count: 2, uplink: 1GB/s, latency: 1us}");
  EXPECT_THAT(names(two, 0, 1), ElementsAre("node 0 out", "node 1 in"));
  EXPECT_THAT(names(two, 1, 2), ElementsAre("node 1 out", "switch 0 uplink out", "node 2 in"));
  EXPECT_THAT(names(two, 3, 0), ElementsAre("node 3 out", "switch 1 uplink out", "node 0 in"));
  EXPECT_EQ(route(two, 0, 3).slowest.picoseconds, 1000);
  EXPECT_EQ(route(two, 0, 1).extra_latency, 0s);
  EXPECT_EQ(route(two, 0, 3).extra_latency, 1us);
  const Platform three = cluster(5, "{kind: switches, nodes_per_switch: 2, uplink: 1GB/s}");
  EXPECT_THAT(names(three, 0, 4),
              ElementsAre("node 0 out", "switch 0 uplink out", "switch 2 uplink in", "node 4 in"));
}

TEST(FatTree, RoutesByDestination) {
  const Platform tree =
      cluster(1024, "{kind: fat-tree, down: [32, 32], up: [1, 16], latency: 100ns}");
  EXPECT_THAT(names(tree, 0, 31), ElementsAre("node 0 out", "node 31 in"));
  EXPECT_THAT(names(tree, 100, 1001), ElementsAre("node 100 out", "level 1 switch 3 uplink 9 out",
                                                  "level 1 switch 31 uplink 9 in", "node 1001 in"));
  EXPECT_EQ(route(tree, 0, 31).extra_latency, 0s);
  EXPECT_EQ(route(tree, 0, 32).extra_latency, 200ns);
}

// One process builds them all, which SimGrid left to itself would route differently.
TEST(FatTree, HasSimGridsRoutesWhateverWasBuiltBefore) {
  const auto check = [](int nodes, std::string_view shape, std::string_view parameters) {
    SCOPED_TRACE(shape);
    expect_simgrid_routes(
        cluster(nodes, fmt::format("{{kind: fat-tree, latency: 100ns, {}}}", shape)),
        xml_cluster(nodes, "FAT_TREE", parameters));
  };
  check(9, "down: [3, 3], up: [1, 2]", "2;3,3;1,2;1,1");
  check(128, "down: [8, 16], up: [1, 4]", "2;8,16;1,4;1,1");
  check(85, "down: [5, 17], up: [1, 3], cables: [1, 2]", "2;5,17;1,3;1,2");
  check(240, "down: [4, 3, 20], up: [2, 2, 4]", "3;4,3,20;2,2,4;1,1,1");
  check(64, "down: [4, 4, 4], up: [1, 2, 2], cables: [2, 3, 1]", "3;4,4,4;1,2,2;2,3,1");
  check(12, "down: [12], up: [2]", "1;12;2;1");
}

TEST(FatTree, HoldsAMillionNodes) {
  const Platform tree = cluster(1 << 20, "{kind: fat-tree, down: [32, 32, 1024], up: [1, 16, 16]}");
  EXPECT_EQ(route(tree, 5, (1 << 20) - 1).hops.size(), 6);
  EXPECT_EQ(names(tree, 5, (1 << 20) - 1).back(), "node 1048575 in");
}

TEST(Torus, TakesTheShorterWayRound) {
  const Platform torus = cluster(60, "{kind: torus, dimensions: [5, 1, 4, 3], latency: 100ns}");
  EXPECT_THAT(names(torus, 0, 9),
              ElementsAre("node 0 out", "torus 0 to 4", "torus 4 to 9", "node 9 in"));
  const auto ring = [](int a, int b, int size) {
    return std::min((a - b + size) % size, (b - a + size) % size);
  };
  for (NodeId from = 0; from < 60; ++from) {
    for (NodeId to = 0; to < 60; ++to) {
      const int hops = ring(from % 5, to % 5, 5) + ring(from / 5 % 4, to / 5 % 4, 4) +
                       ring(from / 20, to / 20, 3);
      ASSERT_TRUE(from == to || route(torus, from, to).extra_latency == (hops - 1) * 100ns);
    }
  }
  expect_simgrid_routes(torus, xml_cluster(60, "TORUS", "5,4,3"), 1);
}

TEST(Dragonfly, TakesMinimalRoutesInEveryChassis) {
  const Platform fly = cluster(72,
                               "{kind: dragonfly, groups: 3, chassis: 3, routers: 4, "
                               "nodes_per_router: 2, group_cables: 4, latency: 100ns}");
  const auto router = [](NodeId node) { return node / 2 % 4; };
  const auto chassis = [](NodeId node) { return node / 8 % 3; };
  const auto differ = [](int a, int b) { return a == b ? 0 : 1; };
  for (NodeId from = 0; from < 72; ++from) {
    for (NodeId to = 0; to < 72; ++to) {
      const int within = differ(router(from), router(to)) + differ(chassis(from), chassis(to));
      const int across = differ(router(from), to / 24) + differ(chassis(from), 0) + 1 +
                         differ(from / 24, router(to)) + differ(0, chassis(to));
      ASSERT_TRUE(from == to || std::ssize(route(fly, from, to).hops) ==
                                    2 + (from / 24 == to / 24 ? within : across))
          << from << " to " << to;
    }
  }
  EXPECT_THAT(names(fly, 8, 18),
              ElementsAre("node 8 out", testing::HasSubstr("chassis 1 between routers 0 and 1"),
                          testing::HasSubstr("between chassis 1 and 2 blade 1"), "node 18 in"));
  EXPECT_EQ(route(fly, 2, 24).hops[1].rate.picoseconds, 25);
  expect_simgrid_routes(fly, xml_cluster(72, "DRAGONFLY", "3,4;3,1;4,1;2"));
}

TEST(Topologies, RefuseShapesThatCannotWork) {
  const auto fault = [](const std::string& topology) {
    return input_error([&] { cluster(16, topology); });
  };
  EXPECT_THAT(fault("{kind: fattree}"), says(":3:", "did you mean 'fat-tree'"));
  EXPECT_THAT(fault("{kind: fat-tree, down: [2, 4], up: [1, 2]}"), says("room for 8 nodes"));
  EXPECT_THAT(fault("{kind: fat-tree, down: [4, 4], up: [1]}"), says("topology.up has 1 level"));
  EXPECT_THAT(fault("{kind: fat-tree, down: [4, 4], up: [1, 0]}"), says("topology.up.1 '0'"));
  EXPECT_THAT(fault("{kind: fat-tree, down: [4, 4], up: [9999999, 9999999]}"), says("limit"));
  EXPECT_THAT(fault("{kind: torus, dimensions: [1000, 1000, 1000]}"), says("limit"));
  EXPECT_THAT(fault("{kind: torus, dimensions: []}"), says("1 to 16 numbers"));
  EXPECT_THAT(fault("{kind: dragonfly, groups: 5, routers: 4, nodes_per_router: 1}"),
              says("more than the 4 routers"));
  EXPECT_THAT(fault("{kind: switches, count: 2}"), says("lacks 'uplink'"));
}

TEST(Topologies, ServeSeveralThreadsAndLeaveSignalsAlone) {
  const Platform tree = cluster(64, "{kind: fat-tree, down: [8, 8], up: [1, 4]}");
  const Platform torus = cluster(64, "{kind: torus, dimensions: [8, 8]}");
  const auto terminate_handler = std::get_terminate();
  std::vector<std::vector<std::string>> found(4);
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < found.size(); ++i) {
      threads.emplace_back([&, i] { found[i] = names(i % 2 == 0 ? tree : torus, 1, 62); });
    }
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(found[i], names(i % 2 == 0 ? tree : torus, 1, 62));
  }
  EXPECT_EQ(std::get_terminate(), terminate_handler);
  for (const int signal : {SIGINT, SIGSEGV, SIGBUS}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // A shell ignores SIGINT in a background job, and a sanitizer handles the others.
    Dl_info owner{};
    dladdr(reinterpret_cast<void*>(action.sa_handler), &owner);
    EXPECT_THAT(owner.dli_fname == nullptr ? "" : owner.dli_fname,
                testing::Not(testing::HasSubstr("simgrid")));
  }
}

const std::string three_hosts =
    "<host id='n10' speed='1Gf'/><host id='n2' speed='4Gf' core='8'/><host id='n1' speed='4Gf' "
    "core='8'/>\n";

std::string zone(std::string_view routing, const std::string& body) {
  return simgrid_xml(fmt::format("<zone id='z' routing='{}'>\n{}</zone>", routing, body));
}

const std::string wired = three_hosts + R"(
<link id='duplex' bandwidth='1GBps' latency='1us' sharing_policy='SPLITDUPLEX'/>
<link id='half' bandwidth='2GBps' latency='2us'/>
<link id='fat' bandwidth='0.5GBps' latency='3us' sharing_policy='FATPIPE'/>
<route src='n1' dst='n2'><link_ctn id='duplex' direction='UP'/></route>
<route src='n1' dst='n10'><link_ctn id='half'/><link_ctn id='fat'/></route>)";

TEST(SimGridXml, GivesNodesAndRoutes) {
  const Workspace folder;
  const auto file = folder.write("my platform.xml", zone("Full", wired));
  const Platform platform = load_xml(file);
  EXPECT_THAT(platform.nodes, ElementsAre(NodeGroup{2, 8, 1, {4e9}, {"n1", "n2"}},
                                          NodeGroup{1, 1, 0.25, {1e9}, {"n10"}}));
  EXPECT_THAT(names(platform, 0, 1), ElementsAre("duplex_UP"));
  EXPECT_THAT(names(platform, 1, 0), ElementsAre("duplex_DOWN"));
  EXPECT_THAT(names(platform, 2, 0), ElementsAre("half"));
  EXPECT_EQ(route(platform, 0, 1).extra_latency, 0s);
  EXPECT_EQ(route(platform, 0, 2).extra_latency, 4us);
  EXPECT_EQ(route(platform, 0, 2).slowest.picoseconds, 2000);
  EXPECT_THAT(input_error([&] { route(platform, 1, 2); }), says("no route from n2 to n10"));
  EXPECT_EQ(parse_platform(to_yaml(platform)).nodes, platform.nodes);
  EXPECT_THAT(load_xml(file, {"nodes.count=1", "nodes.speed=2x"}).nodes,
              ElementsAre(NodeGroup{1, 8, 2, {8e9}, {"n1"}}));
  EXPECT_THAT(input_error([&] { load_xml(file, {"nodes.count=4"}); }), says("room for 3 nodes"));
  EXPECT_THAT(input_error([&] { load_platform(file); }),
              says("no LogGP values", "--set network.L=", "kind: simgrid, file: my platform.xml"));
}

TEST(SimGridXml, MendsDragonfliesWithLimiters) {
  const Workspace folder;
  const Platform fly = load_xml(
      folder.write("f.xml", xml_cluster(6, "DRAGONFLY", "1,1;3,1;2,1;1", "limiter_link='1GBps'")));
  // Each node and each router on the way has a limiter.
  EXPECT_EQ(route(fly, 2, 3).hops.size(), 3 + 4);
  EXPECT_EQ(route(fly, 2, 1).hops.size(), 4 + 5);
}

TEST(SimGridXml, FaultsBecomeErrors) {
  const Workspace folder;
  const auto fault = [&](const std::string& xml) {
    return input_error([&] { route(load_xml(folder.write("bad.xml", xml)), 0, 2); });
  };
  EXPECT_THAT(fault(""), says("bad.xml", "cannot load"));
  EXPECT_THAT(fault(zone("Full", "<host id='a' speed='1parsec'/>")), says("bad.xml:5:", "parsec"));
  EXPECT_THAT(fault(zone("Full", "<host id='a'/>")), says("bad.xml:5:", "speed"));
  EXPECT_THAT(fault(zone("Full", three_hosts + three_hosts)), says("n10"));
  EXPECT_THAT(fault(zone("Magic", three_hosts)), says("cannot load"));
  EXPECT_THAT(fault(zone("Full", "")), says("no hosts"));
  EXPECT_THAT(fault(xml_cluster(8, "DRAGONFLY", "2,1;2,1")), says("Dragonfly"));
  EXPECT_THAT(fault(xml_cluster(6, "DRAGONFLY", "3,1;1,1;2,1;1")), says("more groups than"));
  EXPECT_THAT(fault(xml_cluster(4, "TORUS", "4,4")), says("radical"));
  EXPECT_THAT(fault(xml_cluster(2'000'000'000, "FLAT", "")), says("limit"));
  for (const std::string_view routing : {"Full", "Floyd", "None", "Dijkstra"}) {
    EXPECT_THAT(fault(zone(routing, three_hosts)), says("no route from n1 to n10")) << routing;
  }
}

TEST(SimGridXml, IgnoresOptionsOfSimGridsOwnModels) {
  const Workspace folder;
  const auto file = folder.write(
      "old.xml", simgrid_xml("<!-- <config> -->\n<config id='c'><prop id='gone/away' value='1'/>"
                             "</config>\n<zone id='z' routing='Full'>" +
                             three_hosts + "</zone>"));
  EXPECT_EQ(load_xml(file).node_count(), 3);
}

TEST(SimGridXml, LoadsTaurus) {
  const char* data = std::getenv("GAPSIM_REFERENCE_DATA");
  if (data == nullptr) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA is not set";
  }
  const Workspace folder;
  const Transcript unpacked =
      folder.run(fmt::format("tar xf '{}/cluster-calibrations.tar.xz' taurus/taurus.xml", data));
  ASSERT_EQ(unpacked.status, 0) << unpacked.err;
  const Platform taurus = load_xml(folder / "taurus/taurus.xml");
  EXPECT_EQ(taurus.core_count(), 16 * 12);
  EXPECT_EQ(taurus.node_name(9), "taurus-10.lyon.grid5000.fr");
  EXPECT_DOUBLE_EQ(route(taurus, 0, 15).slowest.bytes_per_second(), 6.875e8);
  EXPECT_EQ(route(taurus, 0, 15).extra_latency, 0s);
}

}  // namespace
}  // namespace gapsim::test
