#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

class Sweep : public testing::Test {
 protected:
  test::Transcript run(int ranks, const std::string& options) const {
    return work_.run("mpirun --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 -np " +
                     std::to_string(ranks) + " gapsim-sweep " + options);
  }

  static std::string field(const test::Transcript& result, const std::string& label) {
    const std::size_t start = result.out.find(label);
    if (start == std::string::npos) {
      throw std::runtime_error{"no " + label + " in: " + result.out + result.err};
    }
    const std::string rest = result.out.substr(start + label.size());
    return rest.substr(0, rest.find('\n'));
  }

  static double number(const test::Transcript& result, const std::string& label) {
    return std::stod(field(result, label));
  }

 private:
  test::Workspace work_;
};

TEST_F(Sweep, NoDecompositionOrBlockingChangesABitOfTheFlux) {
  const std::string problem = "--grid 11x7x9 --iterations 4 ";
  const std::string alone = field(run(1, problem), "checksum");
  EXPECT_EQ(field(run(3, problem + "--decomposition 1x3 --k-block 1 --angle-block 6"), "checksum"),
            alone);
  EXPECT_EQ(field(run(6, problem + "--k-block 5 --angle-block 4"), "checksum"), alone);
  EXPECT_NE(field(run(1, problem + "--scattering 0.5000001"), "checksum"), alone);
}

TEST_F(Sweep, WhatIsEmittedIsAbsorbedOrLeaks) {
  const test::Transcript result = run(4, "--grid 9x13x7 --cell-width 0.25 --tolerance 1e-13");
  EXPECT_THAT(result.out, HasSubstr(", converged"));
  EXPECT_DOUBLE_EQ(number(result, "emitted"), 9 * 13 * 7 / 64.0);
  EXPECT_GT(number(result, "leaked"), number(result, "absorbed"));
  EXPECT_NEAR(number(result, "absorbed") + number(result, "leaked"), number(result, "emitted"),
              1e-9);
}

TEST_F(Sweep, TheCentreOfAThickBoxHasTheFluxOfAnInfiniteMedium) {
  const test::Transcript result =
      run(2, "--grid 33x33x33 --cell-width 0.6 --scattering 0.6 --order 4");
  EXPECT_NEAR(number(result, "central flux"), 1 / (1 - 0.6), 0.002);
}

TEST_F(Sweep, AWideAbsorbingSlabHasTheExactFluxAtItsCentre) {
  // With a unit source and a half-thickness of 1, that is 1 - E2(1), and E2(x) = exp(-x) + x
  // Ei(-x).
  const double exact = 1 - std::exp(-1.0) - std::expint(-1.0);
  for (const std::string grid : {"15x121x121", "121x121x15"}) {
    const test::Transcript result =
        run(1, "--cell-width 0.13333333 --scattering 0 --iterations 1 --order 8 --grid " + grid);
    EXPECT_NEAR(number(result, "central flux"), exact, 0.005 * exact) << grid;
  }
}

TEST_F(Sweep, BadOptionsAreNamed) {
  const test::Transcript mismatch = run(2, "--decomposition 2x2");
  EXPECT_EQ(mismatch.status, 2);
  EXPECT_THAT(mismatch.err, HasSubstr("needs 4 ranks, not 2"));
  EXPECT_THAT(run(1, "--grid 8x8").err, HasSubstr("--grid takes 3 numbers"));
}

}  // namespace
}  // namespace gapsim
