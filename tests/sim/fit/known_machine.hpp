#pragma once

#include <random>

#include "sim/fit/calibration.hpp"

namespace gapsim::test {

/// What the benchmark would record on a machine that obeys LogGP, worked out here from the model's
/// definition and not by the simulator. Times are in seconds.
struct KnownMachine {
  double latency = 2e-6;
  double send_overhead = 0.6e-6;
  double send_per_byte = 0.05e-9;
  double receive_overhead = 0.4e-6;
  double gap = 1e-6;
  double gap_per_byte = 0.3e-9;
  std::int64_t eager_limit = 12288;
  double burst = 0;
  double noise = 0.03;
  double outliers = 0.05;

  [[nodiscard]] double one_way(double size) const {
    const double wire = std::max(size - burst, 0.0) * gap_per_byte;
    const double empty = send_overhead + latency + receive_overhead;
    return size <= static_cast<double>(eager_limit) ? empty + send_per_byte * size + wire
                                                    : 3 * empty + wire;
  }

  [[nodiscard]] fit::SampleSet measure(unsigned seed) const {
    using enum fit::Experiment;
    fit::SampleSet set{"known machine"};
    std::mt19937 random{seed};
    std::uniform_real_distribution<double> uniform;
    std::lognormal_distribution<double> jitter{0, noise};
    const auto add = [&](fit::Experiment experiment, double size, double seconds, int count = 1) {
      for (int repeat = 0; repeat < 11; ++repeat) {
        const double slowdown = uniform(random) < outliers ? 2 + 50 * uniform(random) : 1;
        set.samples.push_back({fit::Scope::between_nodes, experiment, std::llround(size), count, 0,
                               10 * uniform(random), seconds * jitter(random) * slowdown});
      }
    };
    for (int step = 0; step < 100; ++step) {
      const double size = std::floor(std::exp2(0.24 * (step + uniform(random)))) - 1;
      // Now and then every repeat of a size is spoilt, so that its median is too.
      add(round_trip, size, 2 * one_way(size) * (uniform(random) < outliers / 2 ? 3 : 1));
      if (size <= static_cast<double>(eager_limit)) {
        add(send, size, send_overhead + send_per_byte * size);
        add(isend, size, send_overhead + send_per_byte * size);
        add(receive, size, receive_overhead);
        add(train, size, one_way(size) + one_way(0) + 31 * (gap + gap_per_byte * size), 32);
      }
    }
    const auto probe = [&](fit::Experiment experiment, std::int64_t size, bool gets_through) {
      set.samples.push_back(
          {fit::Scope::between_nodes, experiment, size, 1, 0.01, 0, gets_through ? 0.001 : 0.011});
    };
    probe(unmatched_send, eager_limit, true);
    probe(unmatched_send, eager_limit + 1, false);
    probe(sender_asleep, 2 * eager_limit, false);
    probe(receiver_asleep, 2 * eager_limit, false);
    return set;
  }
};

}  // namespace gapsim::test
