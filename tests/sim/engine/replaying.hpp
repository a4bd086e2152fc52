#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "sim/engine/scenario.hpp"
#include "sim/platform/platform_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {

// The textbook machine of these tests.
constexpr Duration latency = 10us;
constexpr Duration overhead = 2us;
constexpr Duration gap = 3us;
constexpr Bytes eager_limit = 64_KiB;
constexpr Bytes large = 1'000'001_B;

/// (s - 1)G, for G = 1 ns/B.
constexpr Duration wire(Bytes size) { return Nanoseconds{count(after_first_byte(size))}; }
constexpr Duration one_way(Bytes size) { return 2 * overhead + latency + wire(size); }

inline Platform textbook(const std::vector<std::string>& overrides = {}) {
  return parse_platform(
      "nodes: {count: 64, cores: 1}\n"
      "network: {L: 10us, o: 2us, g: 3us, G: 1ns/B, eager_limit: 64KiB}\n",
      overrides);
}

inline Prediction predict(const Program& program, const Platform& platform,
                          const ReplayOptions& options, unsigned duration_seed = 0) {
  const Workspace here;
  program.write(here / "trace", duration_seed);
  const Trace trace{here / "trace"};
  return Scenario{trace, platform}.replay(options);
}

/// Runs each test on all three network models.
class OnEveryModel : public testing::TestWithParam<NetworkModel> {
 protected:
  static Prediction run(const Program& program, const Platform& platform = textbook()) {
    return predict(program, platform, {.network = GetParam()});
  }
};

inline const auto every_model =
    testing::Values(NetworkModel::loggp, NetworkModel::links, NetworkModel::simgrid);

inline std::string model_name(const testing::TestParamInfo<NetworkModel>& model) {
  return std::string{name_of(model.param)};
}

/// Prints as microseconds when it fails.
inline testing::Matcher<Duration> about(Duration expected, Duration within = Duration{10}) {
  return testing::ResultOf(
      [](Duration time) { return to_seconds(time) * 1e6; },
      testing::DoubleNear(to_seconds(expected) * 1e6, to_seconds(within) * 1e6));
}

}  // namespace gapsim::test
