#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

#include "sim/base/files.hpp"
#include "sim/fit/calibration.hpp"
#include "sim/fit/statistics.hpp"
#include "sim/platform/platform_file.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::fit {
namespace {

using test::input_error;
using test::Workspace;
using testing::HasSubstr;

TEST(Samples, AreReadAsSavedAndAsALauncherPrintsThem) {
  const Workspace folder;
  for (const char* text :
       {"# gapsim-samples 1\n# nodes: 3\nwithin,train,64,16,0,1.5,2e-06\n",
        "\xEF\xBB\xBF# gapsim-samples 1\r\n# nodes: 3\r\n\r\nwithin, train,\t64,16,0,1.5,2e-06",
        "0: @gapsim-sample # gapsim-samples 1\nsrun: job 7\n0: @gapsim-sample # nodes: 3\n"
        "0: @gapsim-sample within,train,64,16,0,1.5,2e-06\n0: @gapsim-progress 1\n"}) {
    const SampleSet set = read_samples(folder.write("samples", text));
    EXPECT_EQ(set.number("nodes"), 3);
    ASSERT_EQ(set.samples.size(), 1);
    const Sample& sample = set.samples[0];
    EXPECT_EQ(
        std::tuple(sample.scope, sample.experiment, sample.bytes, sample.count, sample.seconds),
        std::tuple(Scope::within_node, Experiment::train, 64, 16, 2e-6));
  }
}

TEST(Samples, BadOnesAreNamedWithTheirLine) {
  const Workspace folder;
  const auto error = [&](const std::string& text) {
    return input_error([&] { calibrate(read_samples(folder.write("s.csv", text))); });
  };
  const std::string top = "# gapsim-samples 1\n";
  EXPECT_THAT(error("# gapsim-samples 2\n"), HasSubstr("s.csv:1: error: these samples are not"));
  EXPECT_THAT(error(top + "within,round_trip,8,1"), HasSubstr(":2: error: the line has 4 columns"));
  EXPECT_THAT(error(top + "within,round_tip,8,1,0,0,1"), HasSubstr("round_trip"));
  EXPECT_THAT(error(top + "within,send,8,1,0,0,-1"), HasSubstr(":2: error: '-1' is not a number"));
  EXPECT_THAT(error(top + "within,send,8,1,0,0,nan"), HasSubstr("'nan' is not a number"));
  EXPECT_THAT(error(top + "within,round_trip,8,1,0,0,1"), HasSubstr("6 sizes or more"));
  EXPECT_THAT(error(""), HasSubstr("holds neither"));
  EXPECT_THAT(input_error([&] { read_samples(folder / "."); }), HasSubstr("PingPong.csv"));
}

TEST(ShippedPlatforms, LoadAndCreditTheirData) {
  for (const std::string name : {"stampede", "taurus", "graphene", "tukey"}) {
    const auto file = test::source_file("platforms/" + name + ".yaml");
    EXPECT_GT(load_platform(file).between_nodes.one_way_time(0_B), 1us);
    EXPECT_THAT(read_text(file, "platform"), HasSubstr("github.com/"));
  }
}

class PublicData : public testing::Test {
 protected:
  /// False if there is no reference data.
  [[nodiscard]] bool unpack(std::string_view archive, std::string_view member) const {
    const char* data = std::getenv("GAPSIM_REFERENCE_DATA");
    return data != nullptr &&
           folder.run(fmt::format("tar xf '{}/{}.tar.xz' {}", data, archive, member)).status == 0;
  }

  /// Fits without every second size, and returns those sizes' measured one-way times.
  Curve fit_half(std::string_view cluster) {
    Timings timings{read_samples(folder / cluster), Scope::between_nodes};
    Curve left_out = timings.leave_out_sizes(0);
    transport = fit_transport(timings, observe(timings));
    return left_out;
  }

  static double median_error(const Curve& measured, const std::function<double(double)>& model) {
    std::vector<double> errors;
    for (const Point& point : measured) {
      errors.push_back(std::abs(model(point.x) / point.y - 1));
    }
    return median(errors);
  }

  [[nodiscard]] double own_error(const Curve& measured) const {
    return median_error(
        measured, [&](double size) { return to_seconds(transport.one_way_time(to_bytes(size))); });
  }

  Workspace folder;
  Transport transport;
};

TEST_F(PublicData, StampedeIsWithinOnePercentAtSizesLeftOut) {
  if (!unpack("cluster-calibrations", "stampede")) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA does not name the reference data";
  }
  const double error = own_error(fit_half("stampede"));
  fmt::print("median error: {:.2f}%\n", 100 * error);
  EXPECT_LT(error, 0.01);
}

/// One of SMPI's piecewise settings, "size:a:b;size:a:b", as a + b * size.
class SmpiSetting {
 public:
  SmpiSetting(const std::string& xml, const std::string& name) {
    const std::size_t start = xml.find("value=\"", xml.find("smpi/" + name + "\"")) + 7;
    std::istringstream list{xml.substr(start, xml.find('"', start) - start)};
    for (std::string text; std::getline(list, text, ';');) {
      std::ranges::replace(text, ':', ' ');
      std::array<double, 3>& piece = pieces_.emplace_back();
      std::istringstream{text + " 0"} >> piece[0] >> piece[1] >> piece[2];
    }
  }

  double operator()(double size) const {
    const auto piece =
        std::find_if(pieces_.rbegin(), pieces_.rend(), [&](auto& each) { return size > each[0]; });
    return (*piece)[1] + (*piece)[2] * size;
  }

 private:
  std::vector<std::array<double, 3>> pieces_;
};

TEST_F(PublicData, TaurusIsCloserThanItsAuthorsSmpiFit) {
  if (!unpack("cluster-calibrations", "taurus")) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA does not name the reference data";
  }
  const Curve left_out = fit_half("taurus");
  const std::string xml = read_text(folder / "taurus/taurus-2016-06-09--1_output.xml", "fit");
  const SmpiSetting send{xml, "os"};
  const SmpiSetting receive{xml, "or"};
  const SmpiSetting latency_factor{xml, "lat-factor"};
  const SmpiSetting bandwidth_factor{xml, "bw-factor"};
  // Their fit saw these sizes. It gives factors, so it also gets the base values that suit it best.
  double theirs = 1;
  for (int microseconds = 4; microseconds <= 26; ++microseconds) {
    for (int step = 0; step <= 20; ++step) {
      const double bandwidth = 0.9e9 + 0.04e9 * step;
      theirs = std::min(theirs, median_error(left_out, [&](double size) {
                          return send(size) + 1e-6 * microseconds * latency_factor(size) +
                                 size / (bandwidth * bandwidth_factor(size)) + receive(size);
                        }));
    }
  }
  fmt::print("median error: {:.2f}%, against {:.2f}%\n", 100 * own_error(left_out), 100 * theirs);
  EXPECT_LT(own_error(left_out), theirs);
}

TEST_F(PublicData, NetgaugesLatencyLosesItsOverheads) {
  if (!unpack("tukey-netgauge", "ng-mpi-tukey.dat")) {
    GTEST_SKIP() << "GAPSIM_REFERENCE_DATA does not name the reference data";
  }
  const Transport tukey =
      calibrate(read_samples(folder / "ng-mpi-tukey.dat")).platform.between_nodes;
  // The file's row for 8 B: a round trip of 10.75 us, o_s 1.15 us, o_r 1.07 us, g 1.08 us.
  EXPECT_NEAR(to_seconds(tukey.cost(8_B).latency) * 1e6, 10.75 / 2 - 1.15 - 1.07, 0.2);
  EXPECT_NEAR(to_seconds(tukey.cost(8_B).gap) * 1e6, 1.08, 0.1);
  EXPECT_NEAR(tukey.wire_rate().picoseconds, 507, 12);
  EXPECT_EQ(tukey.eager_limit, 8_KiB);
}

}  // namespace
}  // namespace gapsim::fit
