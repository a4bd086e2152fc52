// Messages, bytes and their order between each pair of ranks, against what Open MPI's monitoring
// counts.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "sim/base/files.hpp"
#include "tests/sim/mpi/collectives/executor.hpp"
#include "tests/support/workspace.hpp"

namespace gapsim::test {
namespace {

using enum Operation;

bool allows_in_place_everywhere(Operation operation) {
  return operation >= allgather && operation <= exscan && operation != reduce;
}

/// Too few elements to split, an uneven split, and each flag that can change the traffic.
void add_variants(std::vector<Case>& cases, Case test) {
  test.element_size = 8;
  for (const int elements : {1, test.ranks, 103}) {
    test.elements = elements;
    test.root = elements % test.ranks;
    cases.push_back(test);
  }
  if (is_rooted(test.operation)) {
    cases.push_back(test);
    cases.back().root = 1;
  }
  if (is_reduction(test.operation)) {
    cases.push_back(test);
    cases.back().flags = Flag::non_commutative;
  }
  if (allows_in_place_everywhere(test.operation)) {
    cases.push_back(test);
    cases.back().flags = Flag::in_place;
  }
}

void add_forced_algorithms(std::vector<Case>& cases, int ranks) {
  for (const Algorithm& algorithm : algorithms()) {
    const Operation operation = algorithm.operation;
    if (algorithm.open_mpi_number == 0 || (algorithm.name == "two_proc" && ranks != 2)) {
      continue;
    }
    Case test{.operation = operation, .ranks = ranks, .forced = algorithm.open_mpi_number};
    if (operation == allgatherv) {
      test.elements = 3000 + 10 * test.forced;
      cases.push_back(test);
      continue;
    }
    add_variants(cases, test);
    if (operation == bcast || operation == reduce || operation == allreduce ||
        operation == gather) {
      test.elements = 103;
      test.element_size = 8;
      test.segment = 77;
      cases.push_back(test);
    }
  }
}

/// Open MPI's choices change at powers of two, so this tries both sides of each.
void add_default_choices(std::vector<Case>& cases, int ranks, int largest) {
  for (const Operation operation : chosen_operations()) {
    Case test{.operation = operation, .ranks = ranks, .elements = 0, .root = ranks / 2};
    cases.push_back(test);
    add_variants(cases, test);
    const bool by_size = operation != barrier && operation != gatherv && operation != scatterv &&
                         operation != alltoallv && operation < scan;
    for (int size = 2; by_size && size <= largest; size *= 2) {
      for (const int elements : {size - 1, size}) {
        test.elements = elements;
        cases.push_back(test);
        if (operation == reduce || operation == allreduce) {
          cases.push_back(test);
          cases.back().flags = Flag::non_commutative;
        }
      }
    }
  }
}

void add_non_blocking(std::vector<Case>& cases, int ranks) {
  for (const Operation operation : chosen_operations()) {
    Case test{.operation = operation, .ranks = ranks, .root = 1, .non_blocking = true};
    add_variants(cases, test);
    if (operation == bcast || operation == reduce || operation == allreduce) {
      for (const auto& [elements, size] :
           {std::pair{65535, 1}, {65536, 1}, {9001, 8}, {3, 30000}}) {
        test.elements = elements;
        test.element_size = size;
        cases.push_back(test);
      }
    }
  }
}

void add_communicators(std::vector<Case>& cases, int ranks) {
  cases.push_back({.operation = agree, .ranks = ranks, .elements = 0});
  cases.push_back({.operation = agree, .ranks = ranks, .elements = 2, .element_size = 4});
  for (const Operation operation : {barrier, bcast, gather, scatter, allgather, alltoall, alltoallv,
                                    reduce, allreduce, reduce_scatter, reduce_scatter_block}) {
    cases.push_back({.operation = operation,
                     .ranks = ranks,
                     .elements = 103,
                     .element_size = 8,
                     .root = 1,
                     .first_group = ranks / 2});
  }
}

/// Open MPI cannot change its allgatherv during a run, but a rules file can force an algorithm for
/// one mean block size, which each forced case has to itself.
std::string allgatherv_rules_file(const std::vector<Case>& cases) {
  std::map<int, int> algorithm_from_size{{0, 0}};
  for (const Case& test : cases) {
    if (test.operation == allgatherv && test.forced != 0) {
      int total = 0;
      for (int rank = 0; rank < test.ranks; ++rank) {
        total += test.block(rank) * test.element_size;
      }
      algorithm_from_size[total / test.ranks] = test.forced;
      algorithm_from_size[total / test.ranks + 1] = 0;
    }
  }
  // One operation, which is number 1; one range of communicators, from 1 rank.
  std::string text = fmt::format("1 1\n1 1\n{}\n", algorithm_from_size.size());
  for (const auto& [size, algorithm] : algorithm_from_size) {
    text += fmt::format("{} {} 0 0\n", size, algorithm);
  }
  return text;
}

CollectiveRules rules_for(const Case& test) {
  CollectiveRules rules = preset("openmpi-4.1");
  for (const Algorithm& algorithm : algorithms()) {
    if (test.forced != 0 && algorithm.operation == test.operation &&
        algorithm.open_mpi_number == test.forced) {
      return forcing(rules, algorithm, test.segment);
    }
  }
  return rules;
}

std::string as_text(const std::vector<Traffic>& traffic, std::size_t ranks) {
  std::string text;
  for (std::size_t pair = 0; pair < traffic.size(); ++pair) {
    if (traffic[pair] != Traffic{}) {
      text += fmt::format("{}>{}:{}/{}B@{} ", pair / ranks, pair % ranks, traffic[pair].messages,
                          traffic[pair].bytes, traffic[pair].order);
    }
  }
  return text;
}

void expect_same_traffic(const std::vector<Case>& cases) {
  const std::size_t ranks = cases.front().ranks;
  const Workspace workspace;
  workspace.write("cases",
                  {reinterpret_cast<const char*>(cases.data()), cases.size() * sizeof(Case)});
  workspace.write("rules", allgatherv_rules_file(cases));
  const Transcript run = workspace.run(fmt::format(
      "mpirun.openmpi -np {} --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 "
      "--mca btl self,vader --mca pml ob1,monitoring --mca pml_monitoring_enable 1 "
      "--mca coll ^monitoring --mca coll_tuned_use_dynamic_rules 1 "
      "--mca coll_tuned_dynamic_rules_filename rules '{}' cases traffic",
      ranks, built_file("tests/collective_observer").string()));
  ASSERT_EQ(run.status, 0) << run.err;
  const std::string observed = read_text(workspace / "traffic", "traffic");
  const std::size_t row = ranks * sizeof(Traffic);
  ASSERT_EQ(observed.size(), ranks * cases.size() * row);

  std::vector<Traffic> real(ranks * ranks);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (std::size_t sender = 0; sender < ranks; ++sender) {
      std::memcpy(&real[sender * ranks], &observed[(sender * cases.size() + index) * row], row);
    }
    const Execution model = execute(cases[index], rules_for(cases[index]));
    EXPECT_TRUE(model.fault.empty() && model.traffic == real)
        << describe(cases[index]) << " " << model.fault << "\n  real:  " << as_text(real, ranks)
        << "\n  model: " << as_text(model.traffic, ranks);
  }
  fmt::print("compared {} calls on {} ranks\n", cases.size(), ranks);
}

class OpenMpi : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    if (Workspace{}.run("mpirun.openmpi --version").out.find(" 4.1.") == std::string::npos) {
      GTEST_SKIP() << "needs Open MPI 4.1";
    }
  }
};

TEST_P(OpenMpi, SendsTheSameMessagesAsTheModel) {
  const int ranks = GetParam();
  std::vector<Case> cases;
  add_default_choices(cases, ranks, ranks < 10 ? 1 << 20 : 1 << 14);
  add_non_blocking(cases, ranks);
  add_communicators(cases, ranks);
  add_forced_algorithms(cases, ranks);
  expect_same_traffic(cases);
}

INSTANTIATE_TEST_SUITE_P(Ranks, OpenMpi, testing::Values(2, 3, 4, 5, 6, 7, 8, 9, 16),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gapsim::test
