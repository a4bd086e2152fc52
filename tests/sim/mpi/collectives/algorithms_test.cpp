#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "sim/platform/platform_file.hpp"
#include "tests/sim/mpi/collectives/executor.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {
namespace {

using enum Operation;
using testing::AllOf;
using testing::HasSubstr;

/// The elements of `source`'s data on which MPI makes the result at `rank` depend.
int needed_elements(const Case& test, int source, int rank) {
  if (source == rank || !test.others(rank).holds(source)) {
    return 0;
  }
  const int n = test.elements;
  switch (test.operation) {
    case bcast:
    case scatter:
      return source == test.root ? n : 0;
    case scatterv:
      return source == test.root ? test.block(rank) : 0;
    case gather:
    case reduce:
      return rank == test.root ? n : 0;
    case gatherv:
      return rank == test.root ? test.block(source) : 0;
    case allgatherv:
      return test.block(source);
    case alltoallv:
      return test.block(source, rank);
    case reduce_scatter:
    case reduce_scatter_block:
      return test.result_block(rank);
    case scan:
    case exscan:
      return source < rank ? n : 0;
    default:
      return n;
  }
}

/// Why a rank cannot have its result, or nothing.
std::string shortfall(const Case& test, const Execution& run, int rank) {
  const bool synchronises = test.operation == barrier || test.operation == agree;
  std::uint64_t needed = 0;
  std::uint64_t received = 0;
  for (int source = 0; source < test.ranks; ++source) {
    const std::uint64_t elements = needed_elements(test, source, rank);
    const bool depends = elements > 0 || (synchronises && test.others(rank).holds(source));
    if (depends && !run.heard_from[rank][source]) {
      return "hears nothing of rank " + std::to_string(source);
    }
    needed = is_reduction(test.operation) ? std::max(needed, elements) : needed + elements;
    received += run.traffic[source * test.ranks + rank].bytes;
  }
  return synchronises || received >= needed * test.element_size ? "" : "receives too little";
}

testing::AssertionResult works(const Case& test, const CollectiveRules& rules) {
  const Execution run = execute(test, rules);
  if (!run.fault.empty()) {
    return testing::AssertionFailure() << describe(test) << ": " << run.fault;
  }
  for (int rank = 0; rank < test.ranks; ++rank) {
    if (const std::string fault = shortfall(test, run, rank); !fault.empty()) {
      return testing::AssertionFailure() << describe(test) << ": rank " << rank << " " << fault;
    }
  }
  // Whatever the order, P operands take P - 1 combinations.
  const std::uint64_t combined = std::reduce(run.combined.begin(), run.combined.end());
  const std::uint64_t least =
      std::uint64_t{1} * (test.ranks - 1) * test.elements * test.element_size;
  if (test.first_group == 0 && ((test.operation == reduce && combined != least) ||
                                (test.operation == allreduce && combined < least))) {
    return testing::AssertionFailure() << describe(test) << ": combines " << combined << " bytes";
  }
  return testing::AssertionSuccess();
}

class Algorithms : public testing::Test {
 protected:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  Case random_case(Operation operation, int ranks) {
    Case test{.operation = operation,
              .ranks = ranks,
              .elements = below(1 << below(12)),
              .element_size = 1 << below(8),
              .root = below(ranks),
              .non_blocking = below(4) == 0};
    if (below(4) == 0) {
      test.flags = is_reduction(operation) ? Flag::non_commutative : Flag::in_place;
    }
    return test;
  }

 private:
  std::mt19937 random_{2026};
};

TEST_F(Algorithms, EachFinishesAndDeliversWhatMpiDemands) {
  for (const Algorithm& algorithm : algorithms()) {
    for (const int ranks :
         {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 17, 22, 31, 32, 43, 70}) {
      for (int trial = 0; trial < (ranks < 20 ? 6 : 2); ++trial) {
        Case test = random_case(algorithm.operation, ranks);
        test.segment = trial % 2 * test.elements * test.element_size / (1 + below(3 * ranks));
        ASSERT_TRUE(works(test, forcing({}, algorithm, test.segment))) << algorithm.name;
      }
    }
  }
}

TEST_F(Algorithms, RootedOnesWorkFromEveryRoot) {
  for (const Algorithm& algorithm : algorithms()) {
    for (int ranks = 2; ranks <= 14 && is_rooted(algorithm.operation); ++ranks) {
      for (int root = 0; root < ranks; ++root) {
        ASSERT_TRUE(works({algorithm.operation, ranks, 17, 8, root}, forcing({}, algorithm)))
            << algorithm.name;
      }
    }
  }
}

TEST_F(Algorithms, MembersChooseAlikeUnderEveryPreset) {
  std::vector<Operation> operations = chosen_operations();
  operations.push_back(agree);
  for (const CollectivePreset& library : collective_presets()) {
    for (const Operation operation : operations) {
      for (int trial = 0; trial < 60; ++trial) {
        Case test = random_case(operation, trial == 0 ? 128 : 1 + below(20));
        if (trial % 2 == 1 && operation != scan && operation != exscan) {
          test.first_group = below(test.ranks);
          test.flags = Flag::none;
        }
        ASSERT_TRUE(works(test, {.preset = &library})) << library.name;
      }
    }
  }
}

TEST_F(Algorithms, TextbookBroadcastServesTheFarthestChildFirstWithBlockingSends) {
  std::vector<int> peers;
  for (const Action& action : unfold_whole({.operation = bcast, .size = 8, .bytes = 8_B}, {})) {
    EXPECT_EQ(action.kind, Action::Kind::send);
    peers.push_back(action.peer);
  }
  EXPECT_THAT(peers, testing::ElementsAre(4, 2, 1));
}

TEST_F(Algorithms, AWindowStaysSmallOnTheLargestCommunicator) {
  for (const Algorithm& algorithm : algorithms()) {
    const Operation operation = algorithm.operation;
    if (operation == gatherv || operation == scatterv || operation == allgatherv ||
        operation == alltoallv || operation == reduce_scatter) {
      continue;  // Their records hold a size for every member.
    }
    for (const int self : {0, max_ranks / 2, max_ranks - 2}) {
      std::vector<Action> window;
      Schedule schedule{window, 0};
      algorithm.unfold(
          {.operation = operation, .size = max_ranks - 1, .self = self, .bytes = 64_MiB}, schedule);
      EXPECT_THAT(window.size(), AllOf(testing::Gt(0U), testing::Lt(128U))) << algorithm.name;
    }
  }
}

constexpr std::string_view machine =
    "nodes: {count: 4, cores: 1}\n"
    "network: {L: 2us, o: 1us, g: 1us, G: 0.1ns/B, eager_limit: 64KiB}\n";

CollectiveRules read_rules(std::string_view section, const std::vector<std::string>& options = {}) {
  return parse_platform(std::string{machine} + std::string{section}, options).collectives;
}

std::string_view choice(const CollectiveRules& rules, const Collective& call) {
  return algorithms()[matching_rule(rules, call).algorithm].name;
}

constexpr std::string_view own_rules = R"(collectives:
  preset: openmpi-4.1
  bcast:
    - {use: linear, ranks_below: 8, size_below: 1KiB}
    - {use: pipeline, only: blocking, total_below: 1MiB, segment: 8KiB}
  allreduce: ring
)";

TEST(CollectiveSelection, APlatformThatSaysNothingGetsTheTextbook) {
  const CollectiveRules rules = read_rules("");
  EXPECT_EQ(choice(rules, {.operation = barrier, .size = 6}), "dissemination");
  EXPECT_EQ(choice(rules, {.operation = allreduce, .size = 6, .bytes = 1_MiB}),
            "recursive_doubling");
  EXPECT_EQ(choice(rules, {.operation = alltoall, .size = 6, .bytes = 1_B}), "pairwise");
  EXPECT_EQ(choice(rules, {.operation = allgather, .size = 6, .bytes = 1_B}), "ring");
}

TEST(CollectiveSelection, TheFirstRuleThatFitsDecidesAndThenThePreset) {
  const CollectiveRules rules = read_rules(own_rules);
  EXPECT_EQ(choice(rules, {.operation = bcast, .size = 7, .bytes = 1023_B}), "linear");
  EXPECT_EQ(choice(rules, {.operation = bcast, .size = 7, .bytes = 1_KiB}), "pipeline");
  EXPECT_EQ(choice(rules, {.operation = bcast, .size = 8, .bytes = 8_B}), "pipeline");
  EXPECT_EQ(choice(rules, {.operation = bcast, .size = 8, .non_blocking = true, .bytes = 8_B}),
            "libnbc");
  EXPECT_EQ(choice(rules, {.operation = bcast, .size = 64, .bytes = 16_KiB}), "knomial");
}

TEST(CollectiveSelection, SetAddsToANamedPreset) {
  const CollectiveRules expected = read_rules("collectives: {preset: mpich, allreduce: ring}");
  EXPECT_EQ(expected.preset->name, "mpich");
  EXPECT_EQ(read_rules("collectives: mpich", {"collectives.allreduce=ring"}), expected);
  EXPECT_EQ(read_rules("", {"collectives=mpich", "collectives.allreduce=4"}), expected);
}

TEST(CollectiveSelection, RulesSurviveBeingWritten) {
  for (const std::string_view section : {own_rules, {"collectives: mpich\n"}, {""}}) {
    const Platform platform = parse_platform(std::string{machine} + std::string{section});
    EXPECT_THAT(to_yaml(platform), testing::EndsWith(std::string{section}));
    EXPECT_EQ(parse_platform(to_yaml(platform)).collectives, platform.collectives);
  }
}

TEST(CollectiveSelection, MistakesGetTheirLineAndAFix) {
  const auto error = [](std::string_view section) {
    return input_error([&] { read_rules(section); });
  };
  EXPECT_THAT(error("collectives: openmpi4.1"),
              AllOf(HasSubstr("platform.yaml:3"), HasSubstr("openmpi-4.1")));
  EXPECT_THAT(error("collectives:\n  alreduce: ring"),
              AllOf(HasSubstr("platform.yaml:4"), HasSubstr("'allreduce'")));
  EXPECT_THAT(error("collectives:\n  reduce:\n    - use: rabenseiffner"),
              AllOf(HasSubstr("platform.yaml:5"), HasSubstr("'rabenseifner'")));
  EXPECT_THAT(error("collectives: {bcast: {ranks_below: 4}}"), HasSubstr("lacks 'use'"));
  EXPECT_THAT(error("collectives: {reduce: {use: linear, only: in_place}}"),
              HasSubstr("choose differently"));
  EXPECT_THAT(error("collectives: {alltoallv: {use: linear, size_below: 1KiB}}"),
              HasSubstr("share no size"));
}

TEST(CollectiveSelection, FollowsAChoiceForcedInTheRecording) {
  CollectiveRules rules = read_rules("collectives: {preset: openmpi-4.1, bcast: linear}");
  const CollectiveRules before = rules;
  EXPECT_EQ(follow_recorded_choice(rules, "command", "4"), "");
  EXPECT_EQ(follow_recorded_choice(rules, "collectives.reduce", "0"), "");
  EXPECT_THAT(follow_recorded_choice(rules, "collectives.reduce", "99"), HasSubstr("not modelled"));
  EXPECT_THAT(follow_recorded_choice(rules, "collectives.bcast", "6"), HasSubstr("platform's own"));
  EXPECT_EQ(rules, before);

  EXPECT_THAT(follow_recorded_choice(rules, "collectives.reduce", "3,8192"), HasSubstr("8 KiB"));
  EXPECT_EQ(matching_rule(rules, {.operation = reduce, .size = 8, .bytes = 1_MiB}).segment, 8_KiB);
  EXPECT_THAT(follow_recorded_choice(rules, "collectives.allreduce", "4"), HasSubstr("ring"));
  EXPECT_EQ(choice(rules, {.operation = allreduce, .size = 8, .bytes = 1_MiB}), "ring");
  EXPECT_EQ(
      choice(rules, {.operation = allreduce, .size = 8, .non_blocking = true, .bytes = 1_MiB}),
      "libnbc");
}

}  // namespace
}  // namespace gapsim::test
