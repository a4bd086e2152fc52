#include "sim/analysis/analysis.hpp"

#include <fmt/core.h>

#include <random>

#include "sim/analysis/energy.hpp"
#include "sim/analysis/noise_pacer.hpp"
#include "sim/analysis/placement_search.hpp"
#include "sim/analysis/value_list.hpp"
#include "sim/generate/generate.hpp"
#include "tests/sim/engine/replaying.hpp"

namespace gapsim::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

/// A trace on disk, set on a platform.
struct Setting {
  Setting(const Program& program, const Platform& platform)
      : trace{(program.write(here / "t"), here / "t")}, scenario{trace, platform} {}
  Setting(const char* workload, const WorkloadSettings& settings, const Platform& platform,
          std::string_view mapping = {})
      : trace{(generate(workload, settings, here / "t"), here / "t")},
        scenario{trace, platform, mapping} {}

  Workspace here;
  Trace trace;
  Scenario scenario;
};

Analysis analyzed(const Program& program, const Platform& platform = textbook()) {
  return analyze(Setting{program, platform}.scenario);
}

Program ping_pong(int rounds, Bytes size) {
  Program program{2};
  for (int round = 0; round < rounds; ++round) {
    program[0].compute(100us).send(1, size).recv(1);
    program[1].recv(0).compute(50us).send(0, size);
  }
  return program;
}

// Long enough for the tree to be compacted several times.
TEST(CriticalPath, OfPingPongIsLogGP) {
  constexpr int rounds = 20'000;
  const CriticalPath path =
      observe_replay(Setting{ping_pong(rounds, 1001_B), textbook()}.scenario, {}).path;
  EXPECT_THAT(path.parts.times, ElementsAre(rounds * 150us, rounds * 4 * overhead,
                                            rounds * 2 * latency, 0s, rounds * 2us, 0s, 0s));
  EXPECT_EQ(path.by_rank.at(0)[PathPart::computation], rounds * 100us);
  EXPECT_EQ(path.by_rank.at(1)[PathPart::computation], rounds * 50us);
}

TEST(CriticalPath, OfATrainIsItsGaps) {
  Program program{2};
  for (int message = 0; message < 11; ++message) {
    program[0].send(1, 1001_B);
    program[1].recv(0);
  }
  EXPECT_THAT(analyzed(program).path.parts.times,
              ElementsAre(0s, 2 * overhead, latency, 10 * gap, 11us, 0s, 0s));
}

TEST(CriticalPath, RunsThroughALateReceiverAndItsPhase) {
  Program program{2};
  program[0].send(1, large).compute(5ms);
  program[1].call("MPI_Pcontrol", {.operation = Operation::phase, .tag = 7}).compute(1ms).recv(0);
  const Analysis analysis = analyzed(program);
  EXPECT_EQ(analysis.path.by_rank.at(1)[PathPart::computation], 1ms);
  EXPECT_EQ(analysis.path.by_phase.at(7)[PathPart::computation], 1ms);
  EXPECT_EQ(analysis.path.by_phase.at(0)[PathPart::computation], 5ms);
  EXPECT_EQ(analysis.path.parts[PathPart::latency], latency);
  ASSERT_EQ(analysis.waits.size(), 1);
  EXPECT_EQ(analysis.waits[0].kind, WaitKind::late_receiver);
  EXPECT_EQ(analysis.waits[0].per_rank, 500us);
}

TEST(CriticalPath, RunsThroughASenderThatComputesInsteadOfAnswering) {
  Program program{2};
  program[0].isend(1, 1, large).compute(3ms).wait({1});
  program[1].recv(0);
  const PathParts parts = analyzed(program, textbook({"network.progress=in-calls"})).path.parts;
  EXPECT_EQ(parts[PathPart::computation], 3ms);
  EXPECT_EQ(parts[PathPart::contention], 0s);
}

TEST(CriticalPath, ShowsASharedLinkAsContention) {
  Program program{3};
  program[0].irecv(1, 1, 50'001_B).irecv(2, 2, 50'001_B).wait({1, 2});
  program[1].send(0, 50'001_B);
  program[2].send(0, 50'001_B);
  const PathParts parts = analyzed(program).path.parts;
  EXPECT_THAT(parts[PathPart::wire], about(50us));
  EXPECT_THAT(parts[PathPart::contention], about(50us, 10ns));
}

// Run time is linear in each parameter near its value, so a part of the path is its parameter times
// the derivative. Steps of picoseconds leave the order of messages alone.
TEST(CriticalPath, AddsUpAndAgreesWithDerivatives) {
  for (const char* workload : {"sweep", "halo", "allreduce", "bcast", "all-to-all"}) {
    for (const Bytes size : {800_B, 200'000_B}) {
      SCOPED_TRACE(workload + (" " + std::to_string(count(size))));
      const Setting setting{
          workload,
          {.ranks = 12, .iterations = 3, .size = size, .compute = 300us, .noise = 0.5},
          textbook()};
      const Analysis analysis = observe_replay(setting.scenario, NetworkModel::loggp);
      const PathParts& parts = analysis.path.parts;
      const double run = to_seconds(analysis.prediction.time);
      EXPECT_EQ(parts.total(), analysis.prediction.time);
      EXPECT_EQ(parts[PathPart::contention], 0s);
      const std::array values{10e-6, 2e-6, 3e-6, 1e-9, 1.0};
      const std::array steps{1e-12, 1e-12, 1e-12, 1e-10 / static_cast<double>(count(size)), 1e-6};
      const std::array own{PathPart::latency, PathPart::overhead, PathPart::gap, PathPart::wire,
                           PathPart::computation};
      for (std::size_t index = 0; index < values.size(); ++index) {
        const Platform changed = raised(textbook(), static_cast<Parameter>(index), steps[index]);
        const Duration more =
            Scenario{setting.trace, changed}.replay({NetworkModel::loggp}).time - parts.total();
        EXPECT_NEAR(to_seconds(parts[own[index]]), values[index] * to_seconds(more) / steps[index],
                    0.002 * run)
            << parameter_names[index];
      }
    }
  }
}

Program tangle(unsigned seed) {
  std::mt19937 random{seed};
  Program program{6};
  for (int round = 0; round < 12; ++round) {
    const Bytes size{1U << (random() % 20)};
    const auto shift = static_cast<Rank>(1 + random() % 5);
    for (Rank rank = 0; rank < 6; ++rank) {
      RankScript& script = program[rank];
      script.call("MPI_Iallreduce",
                  {.operation = Operation::allreduce, .request = 3, .bytes = size});
      script.irecv(1, (rank + shift) % 6, size).compute(Nanoseconds{random() % 99'000});
      script.send((rank + 6 - shift) % 6, size, 0, round % 3 == 0 ? Flag::synchronous : Flag::none);
      script.call("MPI_Get", {.operation = round % 2 == 0 ? Operation::get : Operation::put,
                              .peer = (rank + shift) % 6,
                              .bytes = size});
      script.call("sleep", {.operation = Operation::delay}, {500}).wait({1, 3});
      script.call("MPI_Win_fence", {.operation = Operation::fence});
    }
  }
  return program;
}

TEST(CriticalPath, AddsUpUnderEveryProtocol) {
  for (unsigned seed = 0; seed < 32; ++seed) {
    const Platform platform =
        textbook({(seed & 1U) != 0 ? "network.progress=in-calls" : "network.send_buffer=1MiB",
                  (seed & 2U) != 0 ? "network.rendezvous=get" : "network.streams=4",
                  (seed & 4U) != 0 ? "nodes.cores=2" : "network.burst=3KiB",
                  (seed & 8U) != 0 ? "network.inline_limit=256B" : "reduction=1ns/B"});
    const NetworkModel model = seed < 16 ? NetworkModel::links : NetworkModel::loggp;
    const Setting setting{tangle(seed), platform};
    const Analysis analysis = observe_replay(setting.scenario, model);
    EXPECT_EQ(analysis.prediction.time, setting.scenario.replay({.network = model}).time) << seed;
    EXPECT_EQ(analysis.path.parts.total(), analysis.prediction.time) << seed;
    Duration waited{};
    for (const WaitState& state : analysis.waits) {
      waited += state.per_rank;
    }
    EXPECT_THAT(waited, about(analysis.prediction.mean().waiting)) << seed;
  }
}

TEST(PathTree, ForgetsTheLengthOfItsPaths) {
  PathTree tree;
  PathTree::Path path = 0;
  for (int step = 1; step <= 1000; ++step) {
    path = tree.extend(path, {step % 2}, PathPart::computation, step * 1us);
  }
  PathTree::Path fork = tree.extend(path, {}, PathPart::idle, 2ms);
  tree.compact({&path, &fork});
  EXPECT_EQ(tree.size(), 4);
  EXPECT_EQ(tree.summarise(fork).by_rank.at(1).total(), 500us);
  EXPECT_EQ(tree.end(path), 1ms);
}

TEST(Sensitivity, EqualsTheDifferenceOfTwoSettings) {
  const std::string racks = "topology={kind: switches, count: 8, uplink: 5GB/s}";
  const std::array<std::string, 4> keys{"L={}s", "o={}s", "g={}s", "G={}s/B"};
  const std::array values{10e-6, 2e-6, 3e-6, 1e-9};
  for (const char* workload : {"halo", "sweep"}) {
    const Setting setting{workload, {.ranks = 16, .size = 32_KiB, .noise = 0.2}, textbook({racks})};
    const Analysis analysis = analyze(setting.scenario);
    for (std::size_t index = 0; index < keys.size(); ++index) {
      const auto [step, slope] = analysis.sensitivities[index];
      const std::string option =
          fmt::format(fmt::runtime("network." + keys[index]), values[index] + step);
      const Duration time = Scenario{setting.trace, textbook({racks, option})}.replay().time;
      EXPECT_THAT(time - analysis.prediction.time, about(from_seconds(slope * step), 1ns))
          << option;
    }
  }
}

// A handshake's reply may just pass, or just miss, the start of a long message.
TEST(Sensitivity, TakesLargeStepsWhereRunTimeJumps) {
  const Setting setting{
      "halo",
      {.ranks = 12, .iterations = 3, .size = 200'000_B, .compute = 300us, .noise = 0.5},
      textbook()};
  const Analysis analysis = analyze(setting.scenario, {NetworkModel::loggp});
  EXPECT_TRUE(analysis.jumps);
  EXPECT_GT(analysis.sensitivities[3].slope, 0);
  EXPECT_LE(analysis.replays, 17);
}

TEST(LatencyTolerance, StartsWhereOverlapRunsOut) {
  Program program{2};
  for (int round = 0; round < 10; ++round) {
    for (const Rank rank : {0, 1}) {
      program[rank].send(1 - rank, 1_B).compute(996us).recv(1 - rank);
    }
  }
  const Analysis analysis = analyzed(program);
  EXPECT_EQ(analysis.sensitivities[0].slope, 0);
  ASSERT_EQ(analysis.latency.tolerances.size(), 3);
  for (const auto& [slowdown, at_least, at_most] : analysis.latency.tolerances) {
    const Duration expected = 986us + from_seconds(slowdown * 1e-3);
    EXPECT_THAT(at_most, about(expected, 1us));
    EXPECT_THAT(at_least, about(expected, 10us));
  }
  Program alone{1};
  alone[0].compute(1ms);
  EXPECT_THAT(analyzed(alone).latency.tolerances, testing::IsEmpty());
}

TEST(Balance, GivesUnequalNodesTheirShares) {
  Program program{2};
  for (RankScript& script : program) {
    script.compute(12ms).call("MPI_Barrier", {.operation = Operation::barrier});
  }
  const Analysis analysis =
      analyzed(program, textbook({"nodes=[{count: 1}, {count: 1, speed: 3x}]"}));
  EXPECT_DOUBLE_EQ(analysis.efficiency.load_balance, 8.0 / 12);
  EXPECT_EQ(analysis.ideal_time, 12ms);
  EXPECT_EQ(analysis.waits.at(0).kind, WaitKind::collective);
  EXPECT_DOUBLE_EQ(analysis.work.shares.at(0).now, 0.5);
  EXPECT_DOUBLE_EQ(analysis.work.shares.at(0).balanced, 0.25);
  EXPECT_THAT(analysis.work.balanced_time, about(6ms + one_way(0_B)));
}

TEST(Energy, IsPowerTimesTime) {
  Program program{2};
  program[0].compute(1ms).send(1, 1001_B);
  program[1].recv(0);
  EXPECT_FALSE(replay_with_energy(Setting{program, textbook()}.scenario).energy);
  const Platform platform =
      textbook({"power={base: 100W, compute: 10W, poll: 5W, copy: 7W, link: 2W}"});
  const Energy energy =
      *replay_with_energy(Setting{program, parse_platform(to_yaml(platform))}.scenario).energy;
  EXPECT_NEAR(energy.base, 2 * 100 * 1015e-6, 1e-12);
  EXPECT_NEAR(energy.computing, 10 * 1e-3, 1e-12);
  EXPECT_NEAR(energy.copying, 7 * 4e-6, 1e-12);
  EXPECT_NEAR(energy.polling, 5 * 1013e-6, 1e-12);
  EXPECT_NEAR(energy.links, 2 * 2 * 1e-6, 1e-12);
}

// SimGrid's rule: idle without load, and else epsilon + load * (all cores - epsilon).
TEST(Energy, FollowsSimGridsWattages) {
  const Workspace here;
  const auto load = [&](const std::string& wattage) {
    return load_platform(
        here.write(
            "p.xml",
            "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
            "<platform version='4.1'><zone id='z' routing='Full'>"
            "<host id='a' speed='1Gf' core='4'><prop id='wattage_per_state' value='" +
                wattage +
                "'/></host><host id='b' speed='1Gf'/>"
                "<link id='l' bandwidth='1GBps' latency='0s'><prop id='wattage_range' "
                "value='3:5'/></link>"
                "<route src='a' dst='b'><link_ctn id='l'/></route></zone></platform>"),
        {"network={L: 0, o: 0, G: 1ns/B}"});
  };
  Program program{5};
  program[0].compute(1s).send(4, 1'000'000'001_B);
  program[4].recv(0);
  const Energy energy = *replay_with_energy(Setting{program, load("100:120:200")}.scenario).energy;
  EXPECT_NEAR(energy.total(), (120 + 80.0 / 4 + 3) + (100 + 5), 1e-6);
  EXPECT_THAT(input_error([&] { load("100:much"); }), HasSubstr("a has the wattage '100:much'"));
}

TEST(Noise, HasTheStatedMeanAndSpread) {
  const auto moments = [](const std::string& noise, Duration usual) {
    NoisePacer pacer{parse_platform(to_yaml(textbook({"noise=" + noise}))).noise, 1};
    constexpr int draws = 20'000;
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const double factor = to_seconds(pacer.compute_time(0, draw, {}, usual)) / to_seconds(usual);
      sum += factor / draws;
      squares += factor * factor / draws;
    }
    return std::array{sum, std::sqrt(squares - sum * sum)};
  };
  for (const std::string name : {"lognormal", "normal", "uniform", "exponential"}) {
    EXPECT_THAT(moments("{jitter: 10%, distribution: " + name + "}", 1ms),
                ElementsAre(DoubleNear(1, 0.003), DoubleNear(0.1, 0.003)));
  }
  EXPECT_NEAR(moments("{detour_share: 20%}", 200us)[0], 1.25, 0.01);
  EXPECT_NEAR(moments("{detour_share: 20%}", 100ms)[0], 1.25, 0.01);
}

TEST(Values, SpellOutRanges) {
  const auto expand = [](const char* text) { return expand_values(text, {"here"}); };
  EXPECT_THAT(expand("0,1us..20us"), ElementsAre("0", "1us", "2us", "5us", "10us", "20us"));
  EXPECT_THAT(expand("10us..1ms:3"), ElementsAre("10us", "100us", "1ms"));
  EXPECT_THAT(expand("1..12"), ElementsAre("1", "2", "4", "8", "12"));
  EXPECT_THAT(expand("2..5"), ElementsAre("2", "3", "4", "5"));
  EXPECT_THAT(expand("10Gbps..40Gbps:3"), ElementsAre("10Gbps", "25Gbps", "40Gbps"));
  EXPECT_THAT(expand("[4, 4],ring"), ElementsAre("[4, 4]", "ring"));
  EXPECT_THAT(input_error([&] { expand("2us..1us"); }), HasSubstr("is empty"));
  EXPECT_THAT(input_error([&] { expand("1..2us"); }), HasSubstr("of one kind"));
}

TEST(Placement, KeepsPairsOffASharedUplink) {
  Program program{8};
  for (Rank rank = 0; rank < 8; ++rank) {
    program[rank].sendrecv(rank ^ 4, rank ^ 4, 50'001_B);
  }
  const Setting setting{
      program, textbook({"nodes.count=8", "topology={kind: switches, count: 2, uplink: 1GB/s}"})};
  const PlacementSearch search = search_placements(setting.scenario);
  EXPECT_THAT(search.present.time, about(one_way(200'001_B), 100ns));
  EXPECT_THAT(search.trials[search.best].time, about(one_way(50'001_B), 100ns));
}

// The least that can leave 16 nodes of a periodic 16 x 16 grid is the edges of 4 x 4 tiles.
TEST(Placement, TilesAGrid) {
  Program program{256};
  std::vector<Rank> order(256);
  for (Rank place = 0; place < 256; ++place) {
    order[place] = place * 37 % 256;
  }
  program.note(Communicator{CommunicatorId{9}, order, {}, {16, 16}, {1, 1}});
  for (Rank place = 0; place < 256; ++place) {
    const Rank row = place / 16 * 16;
    program[order[place]]
        .sendrecv(order[(place + 16) % 256], order[(place + 240) % 256], 1_KiB)
        .sendrecv(order[row + (place + 1) % 16], order[row + (place + 15) % 16], 1_KiB);
  }
  const PlacementSearch search =
      search_placements(Setting{program, textbook({"nodes.cores=16"})}.scenario);
  const auto crossing = [&](const char* name) {
    return count(std::ranges::find(search.trials, name, &PlacementTrial::name)->between_nodes) /
           1024;
  };
  EXPECT_GT(crossing("present"), 400);
  EXPECT_EQ(crossing("grid"), 16 * 8);
  EXPECT_LE(crossing("traffic"), 16 * 8 * 5 / 4);
}

}  // namespace
}  // namespace gapsim::test
