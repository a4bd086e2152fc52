#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace gapsim {
namespace {

using testing::HasSubstr;

/// Runs the page's blocks of shell commands in order, and stops at the first that fails.
test::Transcript run_page(const test::Workspace& here, std::string_view page) {
  return here.run(
      fmt::format("sed -n '/^```sh$/,/^```$/{{/^```/!p}}' '{}' >page.sh && bash -e page.sh",
                  test::source_file(page).string()));
}

TEST(Manual, TheTutorialRunsFromCaptureToReport) {
  const test::Workspace here;
  const test::Transcript run = run_page(here, "docs/tutorial.md");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("Measured time"));
  EXPECT_THAT(run.out, HasSubstr("network model loggp"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("Not modelled")));
  EXPECT_TRUE(exists(here / "here.html") && exists(here / "run.html"));
}

TEST(Manual, TheExamplesOfTheOtherPagesRun) {
  const test::Workspace here;
  const test::Transcript run =
      here.run("'" + test::source_file("tests/cli/run_examples").string() + "'");
  EXPECT_EQ(run.status, 0) << run.err;
  for (const char* command : {"simulate", "validate", "analyze", "explore", "place", "convert"}) {
    EXPECT_THAT(run.out, HasSubstr(fmt::format("gapsim {} ", command)));
  }
}

TEST(Manual, EveryLinkLeadsToAFile) {
  const test::Workspace here;
  const test::Transcript broken = here.run(fmt::format(
      R"sh(cd '{}' && for page in *.md docs/*.md; do
             grep -oP '\]\(\K[^)#:]+(?=[)#])' $page | while read -r to; do
               test -e "$(dirname $page)/$to" || echo "$page: $to"
             done
           done)sh",
      test::source_file("").string()));
  EXPECT_EQ(broken.out + broken.err, "");
}

}  // namespace
}  // namespace gapsim
