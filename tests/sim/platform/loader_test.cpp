#include <fmt/format.h>

#include <random>

#include "sim/base/files.hpp"
#include "sim/platform/yaml_reader.hpp"
#include "tests/sim/platform/support.hpp"

namespace gapsim::test {
namespace {

using testing::Each;
using testing::ElementsAre;

const std::string nodes = "nodes: {count: 4}\n";

const std::string piecewise = nodes + R"(network:
  L: 1us
  send_overhead: 200ns + 0.5ns/B
  isend_overhead: 250ns
  receive_overhead: 3e-7s+1e-10s/B
  post_overhead: 50ns
  overlap: 40ns
  g: 100ns
  G: 0.3ns/B
  eager_limit: 4040B
  inline_limit: 256B
  rendezvous: get
  progress: in-calls
  send_buffer: 2MiB
  burst: 3200B
  streams: 4
  tcp: BBR
  mss: 8948B
  segments:
    - {from: 4KiB, L: -100ns - 0.01ns/B, bandwidth: 5GB/s}
    - {from: 1MiB, o: 2us}
)";

TEST(Loader, ReadsTheSmallestPlatform) {
  const Platform platform = load_platform(source_file("platforms/cluster.yaml"));
  EXPECT_THAT(platform.nodes, ElementsAre(NodeGroup{.count = 1024}));
  EXPECT_THAT(
      platform.between_nodes.segments,
      ElementsAre(Segment{0_B, {2500ns}, {}, {1500ns}, {1500ns}, {1500ns}, 0s, 1us, {100}}));
  EXPECT_EQ(platform.between_nodes.eager_limit, 64_KiB);
  EXPECT_EQ(platform.within_node, platform.between_nodes);
  EXPECT_EQ(load_platform(source_file("platforms/fat-tree.yaml")).between_nodes,
            platform.between_nodes);
}

TEST(Loader, SegmentsInheritFromTheOneBefore) {
  const Linear send{200ns, {500}};
  const Linear receive{300ns, {100}};
  const Linear fitted{-100ns, {-10}};
  EXPECT_EQ(parse_platform(piecewise).between_nodes,
            (Transport{{{0_B, {1us}, {40ns}, send, {250ns}, receive, 50ns, 100ns, {300}},
                        {4_KiB, fitted, {40ns}, send, {250ns}, receive, 50ns, 100ns, {200}},
                        {1_MiB, fitted, {}, {2us}, {2us}, {2us}, 0s, 100ns, {200}}},
                       4040_B,
                       256_B,
                       Rendezvous::get,
                       ProgressRule::in_calls,
                       2_MiB,
                       3200_B,
                       4,
                       Tcp::bbr,
                       8948_B}));
}

TEST(Loader, WithinNodeTakesTheRestFromTheNetwork) {
  const Platform platform =
      parse_platform(piecewise + "within_node: {L: 80ns, memory_bandwidth: 20GB/s}");
  EXPECT_EQ(platform.within_node, parse_platform(piecewise, {"network.L=80ns"}).between_nodes);
  EXPECT_EQ(platform.memory_rate.picoseconds, 50);
}

TEST(Loader, SpeedsAreRelativeToTheRecordingMachine) {
  const auto speeds = [](const std::string& text, const std::vector<std::string>& options = {}) {
    std::vector<double> found;
    for (const NodeGroup& group : parse_platform(text + network, options).nodes) {
      found.insert(found.end(), {group.relative_speed, group.flop_rate.per_second / 1e9});
    }
    return found;
  };
  const std::string mixed = "nodes: [{count: 1, speed: 4Gf}, {count: 1, speed: 1Gf}]\n";
  EXPECT_THAT(speeds("nodes: {count: 1, speed: 2x}\n"), ElementsAre(2, 2));
  EXPECT_THAT(speeds(mixed), ElementsAre(1, 4, 0.25, 1));
  EXPECT_THAT(speeds(mixed, {"nodes.0.speed=8Gf", "nodes[1].speed=3x"}), ElementsAre(2, 8, 3, 12));
  EXPECT_THAT(speeds(mixed + "recorded_speed: 2Gf\n"), ElementsAre(2, 4, 0.5, 1));
}

TEST(Loader, NamesNodes) {
  const Platform platform = parse_platform(
      "nodes: [{names: ['cn[08-10,2].lab', head]}, {count: 2, names: gpu}]\n" + network);
  EXPECT_THAT(platform.nodes[0].names,
              ElementsAre("cn08.lab", "cn09.lab", "cn10.lab", "cn2.lab", "head"));
  EXPECT_EQ(platform.node_name(5), "gpu");
  EXPECT_EQ(platform.node_name(6), "node-6");
  EXPECT_THAT(refusal("nodes: {names: [a, a]}\n" + network), says("two nodes named 'a'"));
}

TEST(Loader, TakesFilesAsPeopleSaveThem) {
  const Workspace folder;
  const auto file = folder.write("p.yaml",
                                 "\xEF\xBB\xBF---\r\n"
                                 "definitions:\r\n"
                                 "  - &link {L: 9us, g: 1000 ns, bandwidth: 80Gbps}  # 80 Gb/s\r\n"
                                 "  - &host {o: &overhead 1.5e-6s, L: 8us}\r\n"
                                 "nodes:\t{count: '4'}\r\n"
                                 "network:\r\n"
                                 "  L: 2.5 \u00b5s\r\n"
                                 "  <<: [*link, *host]\r\n"
                                 "  receive_overhead: *overhead\r\n"
                                 "calibration: {anything: [at, all]}\r\n"
                                 "...");
  EXPECT_EQ(
      parse_platform("# old Mac\rnodes: {count: 4}\r", {"network={L: 0, o: 0, G: 0}"}).node_count(),
      4);
  EXPECT_EQ(to_yaml(load_platform(file)), to_yaml(parse_platform(nodes + network)));
}

TEST(Loader, NamesTheLineTheCauseAndTheFix) {
  const auto in_network = [](const std::string& entries) {
    return refusal(nodes + "network: {o: 1us, G: 1ns/B,\n" + entries + "}");
  };
  EXPECT_THAT(in_network("L: 2.5"), says("platform.yaml:3: error: network.L '2.5' has no unit"));
  EXPECT_THAT(in_network("L: 2,5us"), says(":3:", "'2,5us' has a decimal comma"));
  EXPECT_THAT(refusal(nodes + "network:\n  L: 2,5us"), says(":3:", "decimal comma"));
  EXPECT_THAT(refusal("nodes: {count: 1,024}\n" + network), says(":1:", "thousands separator"));
  EXPECT_THAT(in_network("L: 1us, o: 2us"), says(":3:", "duplicate key 'o', first on line 2"));
  EXPECT_THAT(in_network("L: 1us, eagerlimit: 1B"), says("did you mean 'eager_limit'"));
  EXPECT_THAT(in_network("l: 1us"), says("did you mean 'L'"));
  EXPECT_THAT(in_network("latency: 1us"), says("did you mean 'L'"));
  EXPECT_THAT(in_network("L:1us"), says("a colon and then a space"));
  EXPECT_THAT(in_network("L: -1us"), says("negative"));
  EXPECT_THAT(in_network("L: "), says("network.L has no value"));
  EXPECT_THAT(in_network("L: 1us, g: 1ns/B"), says("wrong unit"));
  EXPECT_THAT(in_network("L: 1us, bandwidth: 1GB/s"), says("bandwidth is 1/G"));
  EXPECT_THAT(in_network("g: 1us"), says(":2:", "lacks 'L'"));
  EXPECT_THAT(in_network("L: 1us, segments: [{from: 2B}, {from: 1B}]"), says("ascending"));
  EXPECT_THAT(refusal(nodes + "network:\n\tL: 1us"), says(":3:", "tab"));
  EXPECT_THAT(refusal("nodes: {count: 2, speed: 2}\n" + network), says("'2x'"));
  EXPECT_THAT(refusal(nodes + network + "---\n" + nodes), says(":4:", "second YAML document"));
  EXPECT_THAT(refusal("version: 2\nnew: key"), says("newer gapsim"));
  EXPECT_THAT(refusal("# nothing"), says("is empty"));
  EXPECT_THAT(refusal(network), says("lacks 'nodes'"));
  EXPECT_THAT(input_error([] { load_platform("absent.yaml"); }),
              says("absent.yaml", "No such file"));
}

TEST(Loader, RefusesInputPastItsLimits) {
  std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 20; ++level) {
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  EXPECT_THAT(refusal(laughs), says("limit"));
  EXPECT_THAT(refusal("a: &a [*a]"), says("inside its own anchor"));
  EXPECT_THAT(refusal(std::string(1000, '[')), says("limit"));
  EXPECT_THAT(refusal(std::string(max_yaml_bytes + 1, '#')), says("limit of 1 MiB"));
  EXPECT_THAT(refusal("nodes: {count: 99999999999}\n" + network), says("1 to 16777216"));
  EXPECT_THAT(refusal("nodes: [{count: 16777216}, {count: 1}]\n" + network), says("limit"));
  EXPECT_THAT(refusal("nodes: {names: 'n[0-999999999]'}\n" + network), says("limit"));
}

TEST(Loader, SurvivesDamagedFiles) {
  const std::string whole = read_text(source_file("platforms/mixed-speeds.yaml"), "platform");
  constexpr std::string_view marks = "[]{}:,-&*!|>'\"#\n\t 09e.x\xff";
  std::mt19937 random{11};
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = whole.substr(0, trial % 4 == 0 ? 1 + random() % whole.size() : whole.size());
    text[random() % text.size()] = marks[random() % marks.size()];
    refused += refusal(text).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 1000);
}

TEST(Overrides, HoldForEverySize) {
  const auto with = [](const std::vector<std::string>& options) {
    return parse_platform(piecewise, options).between_nodes.segments;
  };
  EXPECT_THAT(with({"network.L=2us"}), Each(testing::Field(&Segment::latency, Linear{2us})));
  EXPECT_THAT(with({"network.G=1ns/B", "network.bandwidth=100Gbps"}),
              Each(testing::Field(&Segment::gap_per_byte, TimePerByte{80})));
  EXPECT_THAT(with({"network.o=3us", "network.L=1us", "network.G=0"}),
              ElementsAre(Segment{0_B, {1us}, {}, {3us}, {3us}, {3us}, 0s, 100ns, {}}));
  EXPECT_EQ(with({"network.segments.1.g=7us"}).back().gap, 7us);
  EXPECT_EQ(with({"network.segments=[]"}).size(), 1);
}

TEST(Overrides, ReachEverySection) {
  const Platform platform = load_platform(
      source_file("platforms/mixed-speeds.yaml"),
      {"nodes.cores=2", "nodes.1.count=4", "storage.bandwidth=1GB/s", "reduction=2GB/s",
       "topology.kind=torus", "topology.dimensions=[4, 3]", "within_node.eager_limit=unlimited"});
  EXPECT_EQ(platform.core_count(), 24);
  EXPECT_EQ(platform.storage->write_rate.picoseconds, 1000);
  EXPECT_EQ(platform.reduction_rate.picoseconds, 500);
  EXPECT_EQ(platform.topology_yaml, "{latency: 500ns, kind: torus, dimensions: [4, 3]}");
  EXPECT_EQ(platform.within_node.eager_limit, unlimited_bytes);
}

TEST(Overrides, ErrorsNameTheOption) {
  const auto fault = [](const std::string& option) { return refusal(piecewise, {option}); };
  EXPECT_THAT(fault("network.L=2"), says("--set network.L=2: error:", "no unit"));
  EXPECT_THAT(fault("netwrk.L=2us"), says("--set netwrk.L=2us", "did you mean 'network'"));
  EXPECT_THAT(fault("L=2us"), says("--set L=2us", "unknown key 'L'"));
  EXPECT_THAT(fault("network.L"), says("not KEY=VALUE"));
  EXPECT_THAT(fault("network.L.x=1"), says("single value"));
  EXPECT_THAT(fault("network.segments.2.L=1us"), says("no item 2"));
  EXPECT_THAT(refusal("nodes: [{count: 1}, {count: 2}]\n" + network, {"nodes.count=8"}),
              says("--set nodes.0.count=8"));
}

TEST(Writer, KeepsThePlainFormShort) {
  EXPECT_EQ(
      to_yaml(load_platform(source_file("platforms/fat-tree.yaml"))),
      "nodes: {count: 1024, cores: 1}\n"
      "network:\n  L: 2.5us\n  o: 1.5us\n  g: 1us\n  bandwidth: 10GB/s\n  eager_limit: 64KiB\n"
      "topology: {kind: fat-tree, down: [32, 32], up: [1, 16]}\n");
}

/// Few distinct values, so that neighbouring segments often share some.
Transport random_transport(std::mt19937& random) {
  const auto pick = [&](int choices) { return static_cast<int>(random() % choices); };
  const auto time = [&] { return Duration{pick(20) == 0 ? -7 : 333'333 * pick(2)}; };
  const auto line = [&] { return Linear{time(), {pick(4) == 0 ? 1 / 3.0 : 0}}; };
  Transport transport{{},
                      Bytes(pick(9000)),
                      pick(2) == 0 ? unlimited_bytes : 256_B,
                      Rendezvous(pick(2)),
                      ProgressRule(pick(2)),
                      Bytes(pick(2)),
                      Bytes(pick(2)),
                      1 + pick(2)};
  for (int i = 0, last = pick(4); i <= last; ++i) {
    transport.segments.push_back({Bytes(1000 * i),
                                  line(),
                                  line(),
                                  line(),
                                  line(),
                                  line(),
                                  time(),
                                  time(),
                                  {100.0 / (i + 1)}});
  }
  return transport;
}

TEST(Writer, RoundTrips) {
  Platform platform = load_platform(source_file("platforms/mixed-speeds.yaml"));
  std::mt19937 random{2};
  for (int trial = 0; trial < 500; ++trial) {
    platform.between_nodes = random_transport(random);
    platform.within_node = random_transport(random);
    const std::string text = to_yaml(platform);
    const Platform again = parse_platform(text);
    ASSERT_EQ(again.between_nodes, platform.between_nodes) << text;
    ASSERT_EQ(again.within_node, platform.within_node) << text;
    ASSERT_EQ(again.nodes, platform.nodes);
    ASSERT_EQ(to_yaml(again), text);
  }
}

TEST(Examples, LoadAndRoute) {
  for (const auto& entry : std::filesystem::directory_iterator{source_file("platforms")}) {
    if (entry.path().extension() == ".yaml") {
      const Platform platform = load_platform(entry.path());
      EXPECT_GE(route(platform, 0, platform.node_count() - 1).hops.size(), 2) << entry.path();
    }
  }
}

std::string joined_keys(const Field& map) {
  std::vector<std::string> keys;
  for (const Field& entry : map.entries()) {
    keys.push_back(entry.key);
  }
  return fmt::format("use one of: {}", fmt::join(keys, ", "));
}

// The loader lists the keys that it knows when it meets one that is like none of them.
TEST(Schema, ListsTheLoadersKeys) {
  const Field schema =
      parse_yaml(read_text(source_file("platforms/platform.schema.json"), "schema"), "schema");
  const auto expect_keys = [&](const Field& object, std::vector<std::string> options,
                               const std::string& path) {
    options.push_back(path + "zzzzzzzzzzzz=1");
    EXPECT_THAT(refusal(piecewise, options),
                testing::EndsWith(joined_keys(*object.find("properties"))));
  };
  const auto defined = [&](std::string_view name) {
    return schema.at("definitions", "").at(name, "");
  };
  expect_keys(schema, {}, "");
  for (const std::string section :
       {"network", "within_node", "storage", "collectives", "power", "noise"}) {
    expect_keys(defined(section), {}, section + ".");
  }
  expect_keys(defined("node_group"), {}, "nodes.");
  expect_keys(defined("node_power"), {}, "nodes.power.");
  expect_keys(defined("segment"), {}, "network.segments.0.");
  expect_keys(defined("rule"), {}, "collectives.bcast.");
  std::vector<std::string> kinds;
  for (const Field& choice :
       schema.at("properties", "").at("topology", "").at("anyOf", "").items()) {
    kinds.push_back(choice.at("$ref", "").text().substr(std::string_view{"#/definitions/"}.size()));
    expect_keys(defined(kinds.back()), {"topology.kind=" + kinds.back()}, "topology.");
  }
  EXPECT_THAT(refusal(piecewise, {"topology.kind=zzzzzzzzzzzz"}),
              testing::EndsWith(fmt::format(": {}", fmt::join(kinds, ", "))));
}

}  // namespace
}  // namespace gapsim::test
