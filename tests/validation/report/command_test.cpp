// gapsim validate as a user runs it, and its report in a real browser.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/base/files.hpp"
#include "tests/validation/stage/programs.hpp"

namespace gapsim::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ValidateCommand : public testing::Test {
 protected:
  ValidateCommand() { here.write("machine.yaml", staged_machine); }

  [[nodiscard]] Transcript validate(std::string_view arguments) const {
    return here.run(fmt::format("gapsim validate --platform machine.yaml {}", arguments));
  }

  void expect_refusal(std::string_view arguments, const char* cause) const {
    const Transcript refused = validate(arguments);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(refused.err, AllOf(HasSubstr(cause), HasSubstr("fix: ")));
  }

  /// What drive.js saw. Anything on the browser's console fails the test.
  [[nodiscard]] json browse(const std::string& report) const {
    here.write("driven.html",
               fmt::format("{}<script>{}</script>", read_text(here / report, "report"),
                           read_text(source_file("tests/validation/report/drive.js"), "script")));
    const Transcript browser = here.run(
        "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
        "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
        "--window-size=1200,900 --enable-logging=stderr --dump-dom driven.html");
    EXPECT_THAT(browser.err, Not(HasSubstr(":CONSOLE")));
    constexpr std::string_view opening = "<pre id=\"seen\">";
    const std::size_t start = browser.out.find(opening);
    if (start == std::string::npos) {
      throw std::runtime_error{"the browser did not get through the page:\n" + browser.err};
    }
    const std::string rest = browser.out.substr(start + opening.size());
    return json::parse(rest.substr(0, rest.find("</pre>")));
  }

  Workspace here;
};

TEST_F(ValidateCommand, JsonHoldsTheFixedKeysAndAgreesWithOtherCommands) {
  stage(here, "run", ring(), {}, one_stall());
  const json result = json::parse(validate("run --json").out);
  const double predicted = result["predicted_seconds"];
  const double measured = result["measured_seconds"];
  EXPECT_EQ(predicted, json::parse(here.run("gapsim simulate -p machine.yaml run --json").out)
                           .at("predicted_seconds"));
  EXPECT_EQ(measured, json::parse(here.run("gapsim info run --json").out).at("measured_seconds"));
  EXPECT_NEAR(result["error_percent"], 100 * (predicted - measured) / measured, 1e-9);
  EXPECT_EQ(result["findings"].at(0)["kind"], "noise");
  EXPECT_THAT(result["findings"].at(0)["summary"].get<std::string>(), HasSubstr("Rank 2 stalled"));
  EXPECT_NEAR(result["findings"].at(0)["seconds"], measured - predicted, 1e-5);
  EXPECT_EQ(result["per_rank"].size(), 4);
}

TEST_F(ValidateCommand, MaxErrorIsAGateThatExplainsItself) {
  stage(here, "run", ring(), {"network.G=1.04ns/B"});
  const Transcript passed = validate("run --max-error 5%");
  EXPECT_EQ(passed.status, 0);
  EXPECT_THAT(passed.out, HasSubstr("No findings"));
  const Transcript failed = validate("run --max-error 2%");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("1. calibration"));
  EXPECT_THAT(failed.err, HasSubstr("beyond --max-error 2%"));
}

TEST_F(ValidateCommand, AgainstHoldsThePredictionToTheMedianOfOtherRuns) {
  for (const char* latency : {"5", "25", "45"}) {
    stage(here, latency, ring(), {fmt::format("network.L={}us", latency)});
  }
  const json result =
      json::parse(validate("5.plan --against 45 --against 5 --against 25 --json").out);
  const double round = 20e-6 + 102e-6;
  EXPECT_NEAR(result["predicted_seconds"], 80 * (round + 5e-6), 1e-6);
  EXPECT_NEAR(result["measured_seconds"], 80 * (round + 25e-6), 1e-6);
  EXPECT_NEAR(result["spread_percent"], 100 * 40e-6 / (round + 25e-6), 0.01);
  EXPECT_EQ(result["runs"][2]["trace"], "45");
  EXPECT_EQ(result["findings"].at(0)["kind"], "calibration");
}

TEST_F(ValidateCommand, BadInputIsRefusedWithItsCause) {
  stage(here, "run", ring());
  stage(here, "wider", ring(6));
  stage(here, "longer", ring(4, 100));
  expect_refusal("run.plan", "holds no measured times");
  expect_refusal("run --against run.plan", "holds no measured times");
  expect_refusal("run --against wider", "it has 6 ranks, not 4");
  expect_refusal("run --against longer", "it has 400 messages, not 320");
  expect_refusal("run --max-error 5", "--max-error");
  expect_refusal("run --by sight", "site");
  expect_refusal("run --report run", "exists already");
}

TEST_F(ValidateCommand, CallSitesAreNamedWhileTheProgramIsThere) {
  here.write("program.c",
             "#include <mpi.h>\n"
             "void meet(void) {\n"
             "  MPI_Barrier(MPI_COMM_WORLD);\n"
             "}\n"
             "int main(void) { MPI_Init(0, 0); meet(); return MPI_Finalize(); }\n");
  ASSERT_EQ(here.run("mpicc -g program.c -o program && "
                     "gapsim capture -o run -- mpirun --oversubscribe -np 2 ./program")
                .status,
            0);
  EXPECT_THAT(validate("run --by site").out, HasSubstr("MPI_Barrier in meet (program.c:3)"));
  std::filesystem::remove(here / "program");
  EXPECT_THAT(validate("run --by site").out, HasSubstr("MPI_Barrier at program+0x"));
}

TEST_F(ValidateCommand, TheReportZoomsAndLeadsToItsEvidence) {
  const std::string markup = "'\"></script><img src=x>";
  Mishaps mishaps = one_stall();
  mishaps.notes = [&](Rank rank) {
    return std::vector<Note>{Host{markup + std::to_string(rank / 2), {0}},
                             Property{"command", markup}};
  };
  stage(here, "run", ring(), {}, mishaps);
  const json result = json::parse(validate("run --report report.html --json").out);
  EXPECT_THAT(read_text(here / "report.html", "report"), HasSubstr("img src=x"));

  const json seen = browse("report.html");
  const auto span = [&](const char* step) {
    return seen[step][1].get<double>() - seen[step][0].get<double>();
  };
  EXPECT_NEAR(span("whole"), 1e9 * result["measured_seconds"].get<double>(), 1);
  EXPECT_NEAR(span("zoomed") / span("whole"), 0.5, 1e-6);
  EXPECT_GT(seen["later"][0], seen["zoomed"][0]);
  EXPECT_NEAR(span("dragged") / span("later"), 0.2, 0.03);
  EXPECT_LT(span("wheeled"), span("dragged"));
  EXPECT_EQ(seen["target"], "#timelines");
  EXPECT_THAT(seen["tip"].get<std::string>(), HasSubstr("rank 0"));
  EXPECT_GT(seen["arrows"], 0);
  EXPECT_EQ(seen["painted"], 3);
  EXPECT_EQ(seen["plotted"], 2);
  EXPECT_EQ(seen["dead_links"], 0);
  EXPECT_EQ(seen["foreign_elements"], 0);
}

TEST_F(ValidateCommand, AFindingsLinkZoomsToItsStall) {
  stage(here, "run", ring(), {}, one_stall());
  ASSERT_EQ(validate("run --report report.html").status, 0);
  const json seen = browse("report.html");
  EXPECT_NEAR(seen["evidence"][0], 3.5e6, 0.2e6);
  EXPECT_NEAR(seen["evidence"][1], 6.5e6, 0.2e6);
}

TEST_F(ValidateCommand, ALargeRunGivesABoundedReportThatStillWorks) {
  ASSERT_EQ(here.run(fmt::format("gapsim generate sweep --ranks 2304 --iterations 3 -o plan && "
                                 "{} plan machine.yaml run nodes.count=2304 network.L=20us",
                                 built_file("tests/stage_run").string()))
                .status,
            0);
  ASSERT_EQ(validate("run --set nodes.count=2304 --report report.html").status, 0);
  EXPECT_LT(std::filesystem::file_size(here / "report.html"), 10'000'000);
  EXPECT_EQ(browse("report.html")["painted"], 3);
}

}  // namespace
}  // namespace gapsim::test
