// The choices of MPICH 4.0's generic selection table, among its algorithms that ignore nodes.

#include <tuple>

#include "sim/platform/collective_presets.hpp"

namespace gapsim {

RuleTable mpich_rules() {
  using enum CollectiveRule::Only;
  RuleTable table;
  add_rule(table, "barrier", "dissemination");

  add_rule(table, "bcast", "binomial_farthest_first", {.ranks_below = 8});
  add_rule(table, "bcast", "binomial_farthest_first", {.size_below = 12_KiB + 1_B});
  add_rule(table, "bcast", "bytewise_scatter_allgather",
           {.only = power_of_two, .size_below = 512_KiB + 1_B});
  add_rule(table, "bcast", "bytewise_scatter_allgather_ring");

  add_rule(table, "gather", "binomial");
  add_rule(table, "scatter", "binomial");
  add_rule(table, "gatherv", "libnbc");
  add_rule(table, "scatterv", "libnbc");
  for (const char* operation : {"allgather", "allgatherv"}) {
    add_rule(table, operation, "recursive_doubling",
             {.only = power_of_two, .total_below = 512_KiB});
    add_rule(table, operation, "bruck", {.total_below = 80_KiB});
    add_rule(table, operation, "ring");
  }

  add_rule(table, "alltoall", "scattered", {.ranks_below = 8, .size_below = 257_B});
  add_rule(table, "alltoall", "bruck", {.size_below = 257_B});
  add_rule(table, "alltoall", "scattered", {.size_below = 32_KiB + 1_B});
  add_rule(table, "alltoall", "pairwise");
  add_rule(table, "alltoallv", "scattered");

  for (const auto& [operation, whole, largest] :
       {std::tuple{"reduce", "binomial", 2_KiB},
        std::tuple{"allreduce", "recursive_doubling", 8_B}}) {
    add_rule(table, operation, whole, {.size_below = largest + 1_B});
    add_rule(table, operation, whole, {.only = non_commutative});
    add_rule(table, operation, whole, {.only = few_elements});
    add_rule(table, operation, "rabenseifner");
  }

  add_rule(table, "reduce_scatter", "recursive_doubling", {.only = non_commutative});
  add_rule(table, "reduce_scatter", "recursive_halving", {.size_below = 512_KiB});
  add_rule(table, "reduce_scatter", "pairwise");
  add_rule(table, "reduce_scatter_block", "recursive_doubling", {.only = non_commutative});
  add_rule(table, "reduce_scatter_block", "recursive_halving", {.total_below = 512_KiB});
  add_rule(table, "reduce_scatter_block", "pairwise");

  add_rule(table, "scan", "recursive_doubling");
  add_rule(table, "exscan", "recursive_doubling");
  return table;
}

}  // namespace gapsim
