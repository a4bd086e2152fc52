// Each test stages a run with one known fault, whose cost has a closed form.

#include <gmock/gmock.h>

#include <random>

#include "sim/generate/generate.hpp"
#include "tests/validation/stage/programs.hpp"
#include "validation/findings/validation.hpp"

namespace gapsim::test {
namespace {

using namespace validation;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Settings = std::vector<std::string>;

class Findings : public testing::Test {
 protected:
  const Validation& validate(const Program& program, const Settings& reality = {},
                             const Mishaps& mishaps = {}, const Settings& model = {},
                             NetworkModel network = NetworkModel::links) {
    return validate(stage(here, next_name(), program, reality, mishaps), model, network);
  }

  const Validation& validate(const std::filesystem::path& run, const Settings& model = {},
                             NetworkModel network = NetworkModel::links) {
    result_.reset();
    trace_.emplace(run);
    return result_.emplace(Scenario{*trace_, parse_platform(staged_machine, model)},
                           ValidationOptions{.network = network});
  }

  /// The last validation's only finding.
  [[nodiscard]] Finding only(std::string_view kind) const {
    std::vector<std::string_view> kinds;
    std::string summaries;
    for (const Finding& finding : result_->findings) {
      kinds.push_back(finding.kind);
      summaries += finding.summary + "\n";
    }
    EXPECT_THAT(kinds, ElementsAre(kind)) << summaries;
    return kinds.empty() ? Finding{} : result_->findings.front();
  }

  [[nodiscard]] Seconds shortfall() const { return result_->measured() - result_->prediction.time; }
  std::string next_name() { return "run" + std::to_string(++runs_); }

  Workspace here;

 private:
  int runs_ = 0;
  std::optional<Trace> trace_;
  std::optional<Validation> result_;
};

double figure(const Finding& finding, std::string_view key) {
  const auto found =
      std::ranges::find_if(finding.figures, [&](auto& one) { return one.first == key; });
  return found == finding.figures.end() ? NAN : found->second;
}

testing::Matcher<Seconds> near(Seconds expected, double tolerance = 0.05) {
  return testing::Property(&Seconds::count,
                           DoubleNear(expected.count(), tolerance * std::abs(expected.count())));
}

void barrier(RankScript& script) { script.call("MPI_Barrier", {.operation = Operation::barrier}); }

/// Twenty rounds of one block for each pair of sender and receiver.
Program transfers(const std::vector<std::pair<Rank, Rank>>& pairs) {
  return repeat(4, 20, [&](RankScript& script, Rank rank, int) {
    for (const auto& [from, to] : pairs) {
      if (rank == from) {
        script.send(to, block);
      } else if (rank == to) {
        script.call("MPI_Recv", {.operation = Operation::receive, .peer = from, .bytes = block});
      }
    }
    barrier(script);
  });
}

Program allreduces() {
  return repeat(8, 20, [](RankScript& script, Rank, int) {
    script.compute(50us).call("MPI_Allreduce", {.operation = Operation::allreduce, .bytes = block});
  });
}

Program late_receiver() {
  return repeat(2, 20, [](RankScript& script, Rank rank, int) {
    if (rank == 0) {
      script.send(1, block).compute(500us);
    } else {
      script.compute(500us).recv(0);
    }
    barrier(script);
  });
}

Mishaps rank_2_loses(Duration each_call, Duration from = {}) {
  return {.delay = [=](Rank rank, const Call& call, Duration end) {
    return rank == 2 && call.operation == Operation::sendrecv && end > from ? each_call
                                                                            : Duration{};
  }};
}

std::vector<Note> own_host(Rank rank) { return {Host{"host" + std::to_string(rank), {0}}}; }

TEST_F(Findings, ARunThatIsTheModelHasNoErrorAndNoFinding) {
  for (const NetworkModel network :
       {NetworkModel::links, NetworkModel::loggp, NetworkModel::simgrid}) {
    const Validation& result = validate(ring(), {}, {}, {}, network);
    EXPECT_NEAR(result.error(), 0, 1e-4);
    EXPECT_THAT(result.findings, IsEmpty());
  }
}

TEST_F(Findings, AWavefrontsCornersDoNotStall) {
  generate("sweep", {.ranks = 16, .iterations = 2, .compute = 20us, .noise = 0.05}, here / "plan");
  stage_run(Trace{here / "plan"}, parse_platform(staged_machine), here / "sweep");
  EXPECT_THAT(validate(here / "sweep").comparison.outliers, IsEmpty());
}

TEST_F(Findings, JitterIsNoFinding) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::mt19937 random{seed};
    std::exponential_distribution<double> microseconds{0.5};
    const Mishaps jitter{.delay = [&](Rank, const Call&, Duration) {
      return from_seconds(1e-6 * microseconds(random));
    }};
    EXPECT_THAT(validate(ring(), {}, jitter).findings, IsEmpty()) << seed;
  }
}

TEST_F(Findings, IncastIsPlacedOnTheIncomingLink) {
  validate(transfers({{1, 0}, {2, 0}, {3, 0}}));
  const Finding finding = only("contention");
  EXPECT_EQ(finding.link, "node 0 in");
  EXPECT_THAT(finding.seconds, near(20 * 2 * 100us));
  EXPECT_NEAR(figure(finding, "explained_share"), 1, 0.01);
}

TEST_F(Findings, LogGpAloneExplainsNoneOfAnIncast) {
  validate(transfers({{1, 0}, {2, 0}, {3, 0}}), {}, {}, {}, NetworkModel::loggp);
  const Finding finding = only("contention");
  EXPECT_EQ(finding.link, "node 0 in");
  EXPECT_THAT(finding.seconds, near(shortfall(), 0.1));
  EXPECT_NEAR(figure(finding, "explained_share"), 0, 0.01);
}

TEST_F(Findings, FanOutIsPlacedOnTheOutgoingLink) {
  for (const Settings& machine :
       {Settings{}, {"network.streams=4"}, {"network.eager_limit=1KiB"}}) {
    Program program = repeat(4, 20, [](RankScript& script, Rank rank, int) {
      if (rank == 0) {
        script.isend(1, 1, block).isend(2, 2, block).isend(3, 3, block).wait({1, 2, 3});
      } else {
        script.recv(0);
      }
      barrier(script);
    });
    validate(program, machine, {}, machine);
    const Finding finding = only("contention");
    EXPECT_EQ(finding.link, "node 0 out");
    EXPECT_THAT(finding.seconds, near(20 * 2 * 100us));
  }
}

TEST_F(Findings, ASharedUplinkIsNamedWithTheShareThatTheModelExplains) {
  const auto uplink = [](const char* rate) {
    return Settings{
        std::string{"topology={kind: switches, nodes_per_switch: 2, uplink: "} + rate + "}",
        "nodes.count=4"};
  };
  validate(transfers({{0, 2}, {1, 3}}), uplink("0.5GB/s"), {}, uplink("1GB/s"));
  const Finding finding = only("contention");
  EXPECT_EQ(finding.link, "switch 0 uplink out");
  EXPECT_THAT(finding.seconds, near(20 * 3 * 100us));
  EXPECT_NEAR(figure(finding, "explained_share"), 1.0 / 3, 0.03);
  EXPECT_THAT(finding.advice, HasSubstr("foreign traffic"));
}

TEST_F(Findings, OneSlowLinkPointsToForeignTraffic) {
  validate(ring(), {}, rank_2_loses(100us));
  const Finding finding = only("contention");
  EXPECT_THAT(finding.link, HasSubstr("node 2 in"));
  EXPECT_THAT(finding.seconds, near(shortfall(), 0.2));
  EXPECT_EQ(figure(finding, "explained_share"), 0);
}

TEST_F(Findings, ALinkThatSlowsIsDriftWithItsOnsetAndRate) {
  const Validation& result = validate(ring(), {}, rank_2_loses(400us, 5ms));
  const Finding finding = only("drift");
  EXPECT_THAT(finding.link, HasSubstr("node 2 in"));
  EXPECT_NEAR(figure(finding, "onset_seconds"), 0.005, 0.0005);
  EXPECT_NEAR(figure(finding, "rate"), shortfall() / (result.measured() - 5ms), 0.05);
}

TEST_F(Findings, ASenderThatRunsAheadIsDrift) {
  const auto stream = [](Nanoseconds receiver_work) {
    return repeat(2, 100, [&](RankScript& script, Rank rank, int) {
      rank == 0 ? script.compute(24us).send(1, block) : script.recv(0).compute(receiver_work);
    });
  };
  validate(stream(0us));
  Finding finding = only("drift");
  EXPECT_NEAR(figure(finding, "rate"), 0.75, 0.02);  // A send every 25 us, a receive every 101.
  EXPECT_THAT(finding.summary, HasSubstr("for the network"));

  const Validation& slow_receiver = validate(stream(249us));
  finding = *std::ranges::find(slow_receiver.findings, "drift", &Finding::kind);
  EXPECT_NEAR(figure(finding, "rate"), 0.9, 0.02);
  EXPECT_THAT(finding.summary, HasSubstr("at the receiver"));
}

TEST_F(Findings, AnotherEagerLimitIsFoundInBothDirections) {
  validate(late_receiver(), {"network.eager_limit=4KiB"});
  Finding finding = only("protocol");
  EXPECT_EQ(finding.setting, "network.eager_limit=100000B");
  EXPECT_THAT(finding.seconds, near(shortfall()));

  validate(late_receiver(), {}, {}, {"network.eager_limit=4KiB"});
  finding = only("protocol");
  EXPECT_EQ(finding.setting, "network.eager_limit=100001B");
}

TEST_F(Findings, ProgressOnlyInCallsIsFound) {
  const Program overlap = repeat(2, 20, [](RankScript& script, Rank rank, int) {
    (rank == 0 ? script.isend(1, 1, 500'000_B) : script.irecv(1, 0, 500'000_B))
        .compute(1ms)
        .wait({1});
    barrier(script);
  });
  validate(overlap, {"network.progress=in-calls"});
  EXPECT_EQ(only("protocol").setting, "network.progress=in-calls");
}

TEST_F(Findings, TheAlgorithmThatRanIsNamed) {
  for (const std::string algorithm : {"ring", "linear", "reduce_bcast"}) {
    validate(allreduces(), {"collectives.allreduce=" + algorithm});
    const Finding finding = only("collective");
    EXPECT_EQ(finding.setting, "collectives.allreduce=" + algorithm);
    EXPECT_THAT(finding.seconds, near(std::chrono::abs(shortfall())));
  }
}

TEST_F(Findings, AWholeNetworkThatDiffersIsCalibration) {
  for (const char* reality : {"network.G=1.5ns/B", "network.G=0.5ns/B", "network.L=40us"}) {
    validate(ring(), {reality});
    EXPECT_THAT(only("calibration").seconds, near(std::chrono::abs(shortfall()), 0.01)) << reality;
  }
  validate(ring(), {}, {}, {"nodes.speed=0.5x"});
  EXPECT_THAT(only("calibration").seconds, near(80 * 20us));
}

TEST_F(Findings, AStallInACallIsBlamedOnItsRankAlone) {
  const Validation& result = validate(ring(), {}, one_stall());
  const Finding finding = only("noise");
  EXPECT_THAT(finding.ranks, ElementsAre(2));
  EXPECT_THAT(finding.seconds, near(shortfall(), 0.01));
  EXPECT_THAT(Seconds{finding.period.from}, near(4ms));
  for (Rank rank = 0; rank < 4; ++rank) {
    EXPECT_LT(result.comparison.errors.by_rank[rank].error, -1ms);
    EXPECT_NEAR(result.comparison.own_errors.by_rank[rank].error.count(), rank == 2 ? -2e-3 : 0,
                1e-6);
  }
}

TEST_F(Findings, TwoFaultsAtOnceShareTheError) {
  const Validation& stalled = validate(ring(), {"network.G=1.15ns/B"}, one_stall());
  ASSERT_EQ(stalled.findings.size(), 2);
  EXPECT_EQ(stalled.findings[0].kind, "noise");
  EXPECT_THAT(stalled.findings[0].seconds, near(2ms));
  EXPECT_EQ(stalled.findings[1].kind, "calibration");
  EXPECT_THAT(stalled.findings[1].seconds, near(80 * 15us, 0.1));

  const Validation& crowded = validate(ring(), {"network.G=1.5ns/B"}, rank_2_loses(400us));
  ASSERT_FALSE(crowded.findings.empty());
  EXPECT_EQ(crowded.findings[0].kind, "contention");
  EXPECT_THAT(crowded.findings[0].link, HasSubstr("node 2 in"));
}

TEST_F(Findings, AStallInAComputationIsFoundThoughThePredictionIsRight) {
  const auto pausing = [](bool everyone) {
    return repeat(4, 40, [=](RankScript& script, Rank rank, int time) {
      barrier(script.compute(time == 20 && (everyone || rank == 1) ? 3ms : 100us));
    });
  };
  EXPECT_NEAR(validate(pausing(false)).error(), 0, 1e-4);
  EXPECT_THAT(only("noise").ranks, ElementsAre(1));
  EXPECT_THAT(validate(pausing(true)).findings, IsEmpty());
}

TEST_F(Findings, ASlowRankIsNoise) {
  validate(repeat(8, 20, [](RankScript& script, Rank rank, int) {
    barrier(script.compute(rank == 5 ? 1500us : 1000us));
  }));
  const Finding finding = only("noise");
  EXPECT_THAT(finding.ranks, ElementsAre(5));
  EXPECT_THAT(finding.seconds, near(20 * 500us));
}

TEST_F(Findings, AClockThatStepsIsPlaced) {
  const auto stepping = [](Rank rank, Duration time) {
    return rank == 1 && time > 5ms ? time + 1ms : time;
  };
  validate(ring(), {}, {.clock = stepping, .notes = own_host});
  EXPECT_THAT(only("clock").ranks, ElementsAre(1, 2));  // Only their messages tell of it.

  const auto aligned = [](Rank rank) {
    std::vector<Note> all = own_host(rank);
    all.emplace_back(ClockOffset{});
    all.emplace_back(ClockOffset{11ms, rank == 1 ? -1ms : 0ms});
    return all;
  };
  validate(ring(), {}, {.clock = stepping, .notes = aligned});
  EXPECT_THAT(only("clock").ranks, ElementsAre(1));
}

TEST_F(Findings, AClockThatCaptureCorrectsIsNoFinding) {
  const auto notes = [](Rank rank) {
    std::vector<Note> all = own_host(rank);
    if (rank == 1) {
      all.emplace_back(ClockOffset{5s, -5s});
      all.emplace_back(ClockOffset{6s + 50us, -5s - 50us});
    }
    return all;
  };
  const auto skewed = [](Rank rank, Duration time) {
    return rank == 1 ? 5s + time + time / 20000 : time;
  };
  const Validation& result = validate(ring(), {}, {.clock = skewed, .notes = notes});
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST_F(Findings, RanksThatShareAProcessorAreOversubscribed) {
  const auto one_core = [](Rank rank) { return own_host(rank / 2 * 2); };
  validate(ring(), {}, {.notes = one_core});
  EXPECT_THAT(only("oversubscription").summary, HasSubstr("2 ranks shared 1 processor on host0"));
}

TEST_F(Findings, UnmodelledCallsAreNamed) {
  const Program program = repeat(2, 10, [](RankScript& script, Rank, int) {
    script.compute(100us).call("MPI_Mystery", {.operation = Operation::unmodelled}, {50'000});
  });
  validate(program, {}, {.delay = [](Rank, const Call& call, Duration) {
             return call.operation == Operation::unmodelled ? Duration{50us} : Duration{};
           }});
  const Finding finding = only("unmodelled");
  EXPECT_THAT(finding.summary, HasSubstr("MPI_Mystery"));
  EXPECT_THAT(finding.seconds, near(10 * 50us));
}

TEST_F(Findings, SpinningOnATestIsWaitingAndNoErrorOfItsOwn) {
  const Program program = repeat(2, 20, [](RankScript& script, Rank rank, int) {
    if (rank == 0) {
      script.compute(300us).send(1, 8_B).recv(1);
    } else {
      script.irecv(1, 0, 8_B).call("MPI_Test", {.operation = Operation::poll}, {1000});
      script.wait({1}).send(0, 8_B);
    }
  });
  const Validation& result =
      validate(program, {}, {.delay = [](Rank, const Call& call, Duration) {
                 return call.operation == Operation::poll ? Duration{290us} : Duration{};
               }});
  EXPECT_NEAR(result.comparison.own_errors.by_rank[1].error.count(), 0, 1e-6);
}

TEST_F(Findings, EverySplitAddsUpToTheError) {
  std::mt19937 random{7};
  for (const std::string_view workload : workload_names()) {
    const std::string name{workload};
    generate(workload, {.ranks = 9, .iterations = 3, .noise = 0.3}, here / name);
    stage_run(Trace{here / name}, parse_platform(staged_machine, {"network.L=9us"}),
              here / (name + ".run"), {.delay = [&](Rank, const Call&, Duration) {
                return Duration{random() % 3'000'000};
              }});
    const Validation& result = validate(here / (name + ".run"), {"nodes.speed=1.2x"});
    ASSERT_EQ(result.splits.size(), split_names.size());
    Seconds mean_error{};
    for (Rank rank = 0; rank < 9; ++rank) {
      mean_error +=
          Seconds{result.prediction.ranks[rank].end - result.comparison.measured.ends[rank]} / 9;
    }
    for (const Split& split : result.splits) {
      Seconds all{};
      Seconds in_ranks{};
      for (const Part& part : split.parts) {
        in_ranks += part.name.starts_with("waiting for the last") ? Seconds{} : part.error;
      }
      for (const Part& part : split.shortened(3).parts) {
        all += part.error;
      }
      EXPECT_THAT(all, near(-shortfall(), 1e-9)) << name << " by " << split.by;
      EXPECT_THAT(in_ranks, near(mean_error, 1e-9)) << name << " by " << split.by;
    }
  }
}

TEST_F(Findings, TheErrorFallsToThePhaseAndSizeThatHaveIt) {
  const Program program = repeat(2, 20, [](RankScript& script, Rank rank, int time) {
    script.call("MPI_Pcontrol", {.operation = Operation::phase, .tag = time < 10 ? 1 : 2});
    script.sendrecv(1 - rank, 1 - rank, time < 10 ? 1_B : block);
  });
  const Validation& result = validate(program, {"network.G=2ns/B"});
  for (const auto& [by, name] :
       {std::pair{"phase", "phase 2"}, {"size", "97.66 KiB"}, {"operation", "MPI_Sendrecv"}}) {
    const Part& largest = std::ranges::find(result.splits, by, &Split::by)->parts.front();
    EXPECT_EQ(largest.name, name);
    EXPECT_THAT(largest.error, near(-10 * 100us, 0.001));
    EXPECT_THAT(largest.own, near(-10 * 100us, 0.001));
  }
}

}  // namespace
}  // namespace gapsim::test
