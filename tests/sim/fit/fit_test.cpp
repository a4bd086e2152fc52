#include <gmock/gmock.h>

#include "sim/fit/piecewise.hpp"
#include "sim/fit/statistics.hpp"
#include "sim/platform/platform_file.hpp"
#include "tests/sim/fit/known_machine.hpp"
#include "tests/support/workspace.hpp"
#include "validation/report/calibration_report.hpp"

namespace gapsim::fit {
namespace {

using test::KnownMachine;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using enum Experiment;
using enum Verdict::Outcome;

/// Through the file, as a user gets it.
Transport fitted_network(const SampleSet& set) {
  return parse_platform(platform_text(calibrate(set))).between_nodes;
}

Verdict verdict(const SampleSet& set, std::size_t number) {
  return calibrate(set).transports.front().verdicts.at(number - 1);
}

void add(SampleSet& set, Experiment experiment, std::int64_t bytes, int count, double seconds,
         double pause = 0) {
  set.samples.push_back({Scope::between_nodes, experiment, bytes, count, pause, 0, seconds});
}

TEST(Statistics, TheIntervalOfAMedianHoldsTheTrueOne) {
  std::mt19937 random{1};
  std::lognormal_distribution<double> times{0, 0.1};
  int held = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<double> values(41);
    std::ranges::generate(values, [&] { return times(random); });
    held += std::abs(1 / median(values) - 1) <= median_uncertainty(values) ? 1 : 0;
  }
  EXPECT_NEAR(held / 400.0, 0.95, 0.04);
}

TEST(Piecewise, FindsABendAndAStepAmongOutliers) {
  const auto truth = [](double x) {
    return x < 1000 ? 5 : x < 50000 ? 0.005 * x : 400 + 0.002 * x;
  };
  std::mt19937 random{2};
  std::normal_distribution<double> noise{1, 0.003};
  Curve points;
  for (int step = 0; step < 150; ++step) {
    const double x = std::pow(1.1, step);
    points.push_back({x, truth(x) * noise(random) * (step % 17 == 5 ? 4 : 1)});
  }
  const std::vector<Piece> pieces = fit_pieces(points);
  ASSERT_EQ(pieces.size(), 3);
  EXPECT_NEAR(pieces[1].from, 1000, 100);
  EXPECT_NEAR(pieces[2].from, 50000, 5000);
  EXPECT_NEAR(pieces[2].line.slope, 0.002, 0.00002);
}

TEST(Piecewise, NoiseAloneMakesNoBreak) {
  std::mt19937 random{3};
  std::normal_distribution<double> noise{1, 0.05};
  Curve points;
  for (int step = 1; step <= 5000; ++step) {
    points.push_back({10.0 * step, (3000 + step) * noise(random)});
  }
  EXPECT_EQ(fit_pieces(points).size(), 1);
}

TEST(Fit, NoisySamplesGiveTheirParametersBack) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const KnownMachine machine{.latency = 2e-6 * (1 + seed % 4),
                               .gap_per_byte = 0.3e-9 * (1 + seed % 3),
                               .eager_limit = 8000 + 5001 * std::int64_t{seed}};
    const Transport found = fitted_network(machine.measure(seed));
    const MessageCost small = found.cost(8_B);
    EXPECT_NEAR(to_seconds(small.latency) / machine.latency, 1, 0.03);
    EXPECT_NEAR(to_seconds(small.send_overhead) / machine.send_overhead, 1, 0.03);
    EXPECT_NEAR(to_seconds(small.receive_overhead) / machine.receive_overhead, 1, 0.03);
    EXPECT_NEAR(to_seconds(small.gap) / machine.gap, 1, 0.05);
    EXPECT_NEAR(found.wire_rate().picoseconds * 1e-12 / machine.gap_per_byte, 1, 0.01);
    EXPECT_NEAR(to_seconds(found.cost(8000_B).wire) / (8000 * machine.gap_per_byte), 1, 0.05);
    EXPECT_EQ(count(found.eager_limit), machine.eager_limit);
    EXPECT_EQ(found.progress, ProgressRule::in_calls);
    EXPECT_EQ(found.burst, 0_B);
    for (const double size : {0.0, 3000.0, 70000.0, 1e7}) {
      EXPECT_NEAR(to_seconds(found.one_way_time(to_bytes(size))) / machine.one_way(size), 1, 0.03);
    }
  }
}

TEST(Fit, FindsATokenBucket) {
  const KnownMachine machine{
      .latency = 8e-6, .gap_per_byte = 80e-9, .eager_limit = 65480, .burst = 3000, .noise = 0.005};
  const Transport found = fitted_network(machine.measure(1));
  EXPECT_NEAR(to_number(found.burst), 3000, 100);
  EXPECT_NEAR(found.cost(1000_B).wire.count(), 80e6, 1e6);
  for (const double size : {1000.0, 10000.0, 1e6}) {
    EXPECT_NEAR(to_seconds(found.one_way_time(to_bytes(size))) / machine.one_way(size), 1, 0.02);
  }
}

TEST(Fit, OverheadsLongerThanTheMessageOverlapAndNothingIsNegative) {
  const KnownMachine machine{
      .latency = -3e-6, .send_overhead = 6e-6, .receive_overhead = 4e-6, .gap = 6e-6};
  const std::string text = platform_text(calibrate(machine.measure(1)));
  EXPECT_THAT(text, Not(testing::ContainsRegex(" - ?[0-9]")));
  const Transport found = parse_platform(text).between_nodes;
  EXPECT_NEAR(to_seconds(found.segments.front().overlap.fixed), 3e-6, 0.2e-6);
  EXPECT_NEAR(to_seconds(found.one_way_time(0_B)), 7e-6, 0.1e-6);
}

TEST(Fit, SaysWhenTheMachineIsNoisy) {
  EXPECT_THAT(calibrate(KnownMachine{}.measure(1)).warnings, Not(Contains(HasSubstr("noisy"))));
  EXPECT_THAT(calibrate(KnownMachine{.noise = 0.6}.measure(1)).warnings,
              Contains(HasSubstr("noisy")));
  EXPECT_THAT(test::input_error([] { calibrate(KnownMachine{.noise = 3}.measure(1)); }),
              HasSubstr("too noisy to fit"));
}

TEST(Fit, AnySubsetOfSamplesGivesALoadablePlatformOrARefusal) {
  std::mt19937 random{4};
  int fitted = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SampleSet set = KnownMachine{.gap_per_byte = 40e-9, .burst = 3000.0 * (seed % 2)}.measure(seed);
    std::ranges::shuffle(set.samples, random);
    set.samples.resize(5 + seed * 4);
    std::string text;
    if (test::input_error([&] { text = platform_text(calibrate(set)); }).empty()) {
      EXPECT_GT(parse_platform(text).between_nodes.one_way_time(1_MiB), 0s) << text;
      ++fitted;
    }
  }
  EXPECT_GT(fitted, 30);
}

TEST(Verdicts, ProgressDecidesTheProtocol) {
  SampleSet set = KnownMachine{}.measure(1);
  EXPECT_EQ(verdict(set, 1).outcome, refuted);
  add(set, sender_asleep, 30000, 1, 0.001, 0.01);
  EXPECT_EQ(verdict(set, 1).outcome, refuted);
  EXPECT_EQ(fitted_network(set).rendezvous, Rendezvous::get);
  add(set, receiver_asleep, 30000, 1, 0.001, 0.01);
  EXPECT_EQ(verdict(set, 1).outcome, holds);
  EXPECT_EQ(fitted_network(set).progress, ProgressRule::background);
}

TEST(Verdicts, ComputationHidesTheGapOrDoesNot) {
  const KnownMachine machine;
  for (const bool overlaps : {true, false}) {
    SampleSet set = machine.measure(1);
    EXPECT_EQ(verdict(set, 3).outcome, not_measured);
    constexpr double gap = 4e-6;
    for (const double pause : {0.0, 1e-6, 2e-6, 3e-6, 4e-6, 8e-6}) {
      const double pace = overlaps ? std::max(gap, 1e-6 + pause) : gap + pause;
      add(set, paced_train, 8192, 16, machine.one_way(8192) + machine.one_way(0) + 15 * pace,
          pause);
    }
    EXPECT_EQ(verdict(set, 3).outcome, overlaps ? holds : refuted) << verdict(set, 3).answer;
  }
}

TEST(Verdicts, TrainsGrowInALineOrDoNot) {
  for (const double power : {1.0, 1.5}) {
    SampleSet set = KnownMachine{}.measure(1);
    std::erase_if(set.samples, [](const Sample& sample) { return sample.experiment == train; });
    for (int count = 1; count <= 512; count *= 2) {
      add(set, train, 0, count, 6e-6 + std::pow(count - 1, power) * 1e-6);
    }
    EXPECT_EQ(verdict(set, 4).outcome, power == 1 ? holds : refuted);
  }
}

TEST(Verdicts, TwoModesOrAChangeOverTimeRefuteAConstantOverhead) {
  const SampleSet steady = KnownMachine{.send_per_byte = 0}.measure(1);
  EXPECT_EQ(verdict(steady, 5).outcome, holds);
  SampleSet bimodal = steady;
  for (std::size_t index = 0; index < bimodal.samples.size(); index += 4) {
    bimodal.samples[index].seconds *= 3;
  }
  EXPECT_THAT(verdict(bimodal, 5).answer, HasSubstr("two modes"));
  SampleSet drifting = steady;
  for (Sample& sample : drifting.samples) {
    sample.seconds *= 1 + sample.at / 10;
  }
  EXPECT_EQ(verdict(drifting, 5).outcome, refuted);
  EXPECT_THAT(verdict(drifting, 5).answer, HasSubstr("one mode"));
}

TEST(Verdicts, BackPressureGivesTheSendBuffer) {
  const KnownMachine machine{.gap_per_byte = 10e-9};
  SampleSet set = machine.measure(1);
  const double gap = machine.gap + 8192 * machine.gap_per_byte;
  for (int number = 1; number <= 200; ++number) {
    add(set, flood_sent, 8192, number, std::max(number * 1e-6, (number - 32) * gap));
    add(set, flood_received, 8192, number, number * gap);
  }
  EXPECT_EQ(verdict(set, 6).outcome, holds);
  EXPECT_THAT(verdict(set, 6).answer, HasSubstr("stops it 32 messages"));
  EXPECT_EQ(fitted_network(set).send_buffer, 256_KiB);
}

TEST(Fit, FollowsTheTcpConnectionThatTheBenchmarkFound) {
  SampleSet set = KnownMachine{}.measure(1);
  EXPECT_EQ(fitted_network(set).tcp, Tcp::none);

  set.facts["tcp"] = "bbr";
  set.facts["tcp_mss"] = "8948";
  EXPECT_EQ(fitted_network(set).tcp, Tcp::bbr);
  EXPECT_EQ(fitted_network(set).mss, 8948_B);

  set.facts["tcp"] = "dctcp";
  EXPECT_EQ(fitted_network(set).tcp, Tcp::cubic);
  EXPECT_THAT(calibrate(set).warnings, testing::Contains(HasSubstr("'dctcp'")));
}

TEST(Verdicts, ASharedUplinkRefutesIndependentPairs) {
  for (const double slowdown : {1.0, 2.0}) {
    SampleSet set = KnownMachine{}.measure(1);
    add(set, fan_out, 1 << 20, 1, 1e-3);
    add(set, fan_out, 1 << 20, 3, 3e-3);
    add(set, fan_out_first, 1 << 20, 3, 2.9e-3);
    add(set, fan_in, 1 << 20, 3, 3e-3);
    add(set, pairs, 1 << 20, 2, slowdown * 1e-3);
    EXPECT_EQ(verdict(set, 7).outcome, slowdown == 1 ? holds : refuted);
    EXPECT_GT(fitted_network(set).streams, 2);
  }
}

TEST(CalibrationReport, TextFromSamplesStaysText) {
  SampleSet set = KnownMachine{}.measure(1);
  set.facts["host"] = "</pre><img src=x onerror='alert(1)'>\nnodes: 7";
  const Calibration calibration = calibrate(set);
  const std::string page = report::calibration_report(calibration);
  EXPECT_THAT(page, HasSubstr("&#60;img src=x"));
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, HasSubstr("7. What do messages contend for?"));
  EXPECT_EQ(parse_platform(platform_text(calibration)).node_count(), 2);
}

}  // namespace
}  // namespace gapsim::fit
