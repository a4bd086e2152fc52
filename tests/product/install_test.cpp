#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

TEST(Installation, WorksAfterItIsMoved) {
  const test::Workspace work;
  const auto output_of = [&](const std::string& command) {
    const test::Transcript done =
        work.run("PATH=$PWD/moved/bin:$PATH; S=moved/share/gapsim; " + command);
    EXPECT_EQ(done.status, 0) << command << '\n' << done.out << done.err;
    return done.out;
  };
  output_of("cmake --install " + test::built_file("").string() + " --prefix first; mv first moved");
  EXPECT_EQ(output_of("grep -rl " + test::source_file("").string() + " moved/lib/cmake || true"),
            "");

  // A fat tree needs the SimGrid module, and capture its libraries.
  output_of("for t in $S/traces/*/; do simulate -p $S/platforms/fat-tree.yaml $t || exit; done");
  output_of(
      "gapsim capture -o t -- mpirun --oversubscribe -np 2 gapsim-sweep --grid 8x8x8 && "
      "gapsim validate -p $S/platforms/cluster.yaml t");

  output_of("cmake -G Ninja -S $S/examples/latency_scan -B scan -DCMAKE_PREFIX_PATH=$PWD/moved");
  const std::string scenario = " $S/platforms/fat-tree.yaml $S/traces/sweep";
  EXPECT_THAT(output_of("ninja -C scan >&2 && scan/latency_scan" + scenario),
              HasSubstr(output_of("simulate --json --set network.L=10us -p" + scenario +
                                  " | jq .predicted_seconds | xargs printf '10us %g\\n'")));
}

TEST(Completion, OffersCommandsAndTheirOptions) {
  const test::Workspace work;
  work.write("try", R"(source <(gapsim completion)
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_gapsim "$1" "${!#}"
echo "${COMPREPLY[*]}")");
  EXPECT_EQ(work.run("bash try gapsim ca").out, "capture calibrate\n");
  EXPECT_EQ(work.run("bash try gapsim convert run.goal --f").out, "--from\n");
  EXPECT_EQ(work.run("bash try /usr/bin/simulate --pl").out, "--platform\n");
  EXPECT_EQ(work.run("bash try gapsim capture -- mpirun --o").out, "\n");
}

}  // namespace
}  // namespace gapsim
