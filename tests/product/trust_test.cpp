// What a user can rely on: stored files open, bad ones are refused, and failures leave nothing.

#include <gmock/gmock.h>

#include <random>

#include "sim/base/files.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Trust : public testing::Test, public test::Workspace {
 protected:
  void SetUp() override {
    write("work/run.goal", "precious");
    write("work/in.ti", "0 compute 1\n");
    fs::create_directory(*this / "work/tmp");
  }

  void expect_untouched() const {
    EXPECT_EQ(run("cd work && find . -mindepth 1 | sort").out, "./in.ti\n./run.goal\n./tmp\n");
    EXPECT_EQ(read_text(*this / "work/run.goal", "file"), "precious");
  }
};

TEST_F(Trust, ASignalLeavesNothingBehind) {
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}, {"HUP", 129}}) {
    // The work would take hours. A shell starts background jobs with SIGINT ignored.
    const test::Transcript ended =
        run(std::string{
                "cd work; env --default-signal gapsim generate sweep --ranks 1000000 "
                "--iterations 1000 -o big &\n"
                "while kill -0 $! && ! [ -s big.partial-$!/rank-0.blocks ]; do sleep 0.01; done\n"
                "kill -"} +
            signal + " $!; wait $!");
    EXPECT_EQ(ended.status, status) << ended.err;
    expect_untouched();
  }
}

TEST_F(Trust, AFullDiskDestroysNothing) {
  ASSERT_EQ(run("gapsim generate sweep --ranks 64 -o t && gapsim convert t -o t.goal").status, 0);
  const std::string platform = " -p " + test::source_file("platforms/cluster.yaml").string();
  for (const std::string& command : std::vector<std::string>{
           "convert ../t -o run.goal", "convert ../t -o text --to ti", "convert ../t.goal -o copy",
           "convert ../t -o run.otf2" + platform, "convert ../t -o run.goal --to paje" + platform,
           "info ../t.goal"}) {
    const test::Transcript full = run("cd work; ulimit -f 1; TMPDIR=tmp gapsim " + command);
    EXPECT_EQ(full.status, 2) << command;
    EXPECT_THAT(full.err, testing::ContainsRegex(": error: cannot write.*\n  fix: ")) << command;
    expect_untouched();
  }
}

TEST_F(Trust, FailuresOfTheSystemGetAnErrorLine) {
  const test::Transcript looped = run("ln -s loop loop; gapsim info loop");
  EXPECT_EQ(looped.status, 2);
  EXPECT_THAT(looped.err, testing::ContainsRegex("^loop: error: .*\n  fix: "));
  EXPECT_THAT(run("TMPDIR=absent gapsim info work/in.ti").err, HasSubstr("fix: set TMPDIR"));
}

// These files were written by gapsim 0.1.0. A later version adds a folder, and changes none.
TEST_F(Trust, FilesOfFormatVersionOneOpen) {
  const std::string in_folder =
      "cd " + test::source_file("tests/product/version-1").string() + " && ";
  EXPECT_EQ(run(in_folder + "gapsim info trace --json | jq -c '[.ranks, .complete, .p2p_messages, "
                            ".p2p_bytes, .calls.MPI_Gatherv, .measured_seconds > 0]'")
                .out,
            "[4,true,20,66088,4,true]\n");
  EXPECT_EQ(run(in_folder + "gapsim simulate -p platform.yaml trace").status, 0);
  const test::Transcript fitted = run(
      in_folder + "gapsim calibrate --from platform.samples.csv -o " + (*this / "p.yaml").string());
  EXPECT_EQ(fitted.status, 0) << fitted.err;
}

TEST(FuzzTargets, TakeTheirSeedsAndSurviveChangesToThem) {
  std::mt19937 random{1};
  for (const fuzz::Target& target : fuzz::targets()) {
    for (const fs::path& seed :
         fs::directory_iterator{test::source_file("tests/fuzz/seeds") / target.name}) {
      const std::string bytes = read_text(seed, "seed");
      EXPECT_NO_THROW(target.run(bytes)) << seed;
      for (int trial = 0; trial < 20; ++trial) {
        std::string changed = bytes;
        char& hit = changed[random() % bytes.size()];
        hit = static_cast<char>(hit ^ (1U << (random() % 8)));
        changed.resize(trial % 4 == 0 ? random() % bytes.size() : bytes.size());
        EXPECT_NO_THROW(static_cast<void>(target.accepts(changed))) << changed;
      }
    }
  }
}

}  // namespace
}  // namespace gapsim
