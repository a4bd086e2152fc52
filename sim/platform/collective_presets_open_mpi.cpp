// The choices of Open MPI 4.1's coll/tuned, by ranks and then by size; coll/basic serves the rest,
// and coll/libnbc the non-blocking calls. The tests hold them to real runs. Where tuned
// itself picks its chain it asks for a single one, which is the pipeline.

#include <initializer_list>

#include "sim/platform/collective_presets.hpp"

namespace gapsim {
namespace {

using Only = CollectiveRule::Only;
constexpr Rank any_ranks = CollectiveRule::any_ranks;
constexpr Bytes any_size = CollectiveRule::any_size;

struct SizeBand {
  Bytes below;
  const char* algorithm;
};

struct RankBand {
  Rank below;
  std::initializer_list<SizeBand> sizes;
};

void add(RuleTable& table, std::string_view operation, Only only,
         std::initializer_list<RankBand> bands) {
  for (const RankBand& ranks : bands) {
    for (const SizeBand& size : ranks.sizes) {
      add_rule(table, operation, size.algorithm,
               {.only = only, .ranks_below = ranks.below, .size_below = size.below});
    }
  }
}

// clang-format off
void add_allreduce(RuleTable& table) {
  add(table, "allreduce", Only::non_commutative, {
      {4, {{128_KiB, "recursive_doubling"}, {any_size, "linear"}}},
      {8, {{any_size, "recursive_doubling"}}},
      {16, {{1_MiB, "recursive_doubling"}, {any_size, "reduce_bcast"}}},
      {128, {{any_size, "recursive_doubling"}}},
      {256, {{128_KiB, "reduce_bcast"}, {512_KiB, "recursive_doubling"},
             {any_size, "reduce_bcast"}}},
      {512, {{4_KiB, "reduce_bcast"}, {512_KiB, "recursive_doubling"}, {any_size, "reduce_bcast"}}},
      {any_ranks, {{2_KiB, "reduce_bcast"}, {any_size, "recursive_doubling"}}}});
  add(table, "allreduce", Only::any, {
      {4, {{8_B, "ring"}, {4_KiB, "recursive_doubling"}, {8_KiB, "ring"},
           {16_KiB, "recursive_doubling"}, {64_KiB, "ring"}, {256_KiB, "segmented_ring"},
           {any_size, "rabenseifner"}}},
      {8, {{16_B, "ring"}, {8_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}},
      {16, {{8_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}},
      {32, {{64_B, "segmented_ring"}, {4_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}},
      {64, {{128_B, "segmented_ring"}, {any_size, "rabenseifner"}}},
      {128, {{256_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}},
      {256, {{128_KiB, "reduce_bcast"}, {256_KiB, "recursive_doubling"},
             {any_size, "rabenseifner"}}},
      {512, {{4_KiB, "reduce_bcast"}, {any_size, "rabenseifner"}}},
      {2048, {{2_KiB, "reduce_bcast"}, {16_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}},
      {4096, {{2_KiB, "reduce_bcast"}, {4_KiB, "segmented_ring"}, {16_KiB, "recursive_doubling"},
              {any_size, "rabenseifner"}}},
      {any_ranks, {{2_KiB, "reduce_bcast"}, {16_KiB, "segmented_ring"},
                   {32_KiB, "recursive_doubling"}, {any_size, "rabenseifner"}}}});
}

void add_alltoall(RuleTable& table) {
  add(table, "alltoall", Only::any, {
      {3, {{2_B, "pairwise"}, {4_B, "two_proc"}, {16_B, "pairwise"}, {64_B, "two_proc"},
           {256_B, "pairwise"}, {4_KiB, "two_proc"}, {32_KiB, "pairwise"}, {256_KiB, "linear_sync"},
           {1_MiB, "two_proc"}, {any_size, "pairwise"}}},
      {8, {{8_KiB, "linear_sync"}, {16_KiB, "linear"}, {64_KiB, "linear_sync"}, {512_KiB, "linear"},
           {1_MiB, "pairwise"}, {any_size, "linear"}}},
      {16, {{256_KiB, "linear_sync"}, {any_size, "linear"}}},
      {32, {{4_B, "linear_sync"}, {512_B, "bruck"}, {8_KiB, "linear_sync"}, {32_KiB, "linear"},
            {256_KiB, "linear_sync"}, {512_KiB, "linear"}, {any_size, "linear_sync"}}},
      {64, {{512_B, "bruck"}, {512_KiB, "linear"}, {any_size, "linear_sync"}}},
      {128, {{1_KiB, "bruck"}, {2_KiB, "linear"}, {4_KiB, "linear_sync"}, {256_KiB, "linear"},
             {any_size, "pairwise"}}},
      {256, {{1_KiB, "bruck"}, {2_KiB, "linear_sync"}, {256_KiB, "linear"},
             {any_size, "pairwise"}}},
      {512, {{1_KiB, "bruck"}, {8_KiB, "linear_sync"}, {32_KiB, "linear"}, {any_size, "pairwise"}}},
      {1024, {{512_B, "bruck"}, {8_KiB, "linear_sync"}, {16_KiB, "linear"},
              {128_KiB, "linear_sync"}, {256_KiB, "linear"}, {any_size, "pairwise"}}},
      {2048, {{512_B, "bruck"}, {1_KiB, "linear_sync"}, {2_KiB, "linear"}, {16_KiB, "linear_sync"},
              {256_KiB, "linear"}, {any_size, "linear_sync"}}},
      {4096, {{1_KiB, "bruck"}, {4_KiB, "linear_sync"}, {8_KiB, "linear"}, {128_KiB, "linear_sync"},
              {any_size, "linear"}}},
      {any_ranks, {{2_KiB, "bruck"}, {8_KiB, "linear_sync"}, {16_KiB, "linear"},
                   {32_KiB, "linear_sync"}, {64_KiB, "linear"}, {any_size, "linear_sync"}}}});
}

void add_alltoallv(RuleTable& table) {
  add(table, "alltoallv", Only::any, {
      {4, {{any_size, "pairwise"}}},
      {64, {{any_size, "linear"}}},
      {128, {{any_size, "pairwise"}}},
      {256, {{any_size, "linear"}}},
      {1024, {{any_size, "pairwise"}}},
      {any_ranks, {{any_size, "linear"}}}});
}

void add_barrier(RuleTable& table) {
  add(table, "barrier", Only::any, {
      {4, {{any_size, "recursive_doubling"}}},
      {8, {{any_size, "linear"}}},
      {64, {{any_size, "recursive_doubling"}}},
      {256, {{any_size, "dissemination"}}},
      {512, {{any_size, "tree"}}},
      {1024, {{any_size, "dissemination"}}},
      {4096, {{any_size, "tree"}}},
      {any_ranks, {{any_size, "dissemination"}}}});
}

void add_bcast(RuleTable& table) {
  add(table, "bcast", Only::any, {
      {4, {{32_B, "pipeline"}, {256_B, "binary_tree"}, {512_B, "pipeline"}, {1_KiB, "knomial"},
           {32_KiB, "linear"}, {128_KiB, "binary_tree"}, {256_KiB, "pipeline"}, {512_KiB, "linear"},
           {1_MiB, "binomial"}, {any_size, "binary_tree"}}},
      {8, {{64_B, "binary_tree"}, {128_B, "binomial"}, {2_KiB, "binary_tree"}, {8_KiB, "binomial"},
           {1_MiB, "linear"}, {any_size, "pipeline"}}},
      {16, {{8_B, "knomial"}, {64_B, "binary_tree"}, {4_KiB, "knomial"}, {16_KiB, "binary_tree"},
            {32_KiB, "binomial"}, {any_size, "linear"}}},
      {32, {{4_KiB, "knomial"}, {1_MiB, "binomial"}, {any_size, "scatter_allgather"}}},
      {64, {{2_KiB, "binomial"}, {any_size, "knomial"}}},
      {128, {{any_size, "knomial"}}},
      {256, {{2_B, "binomial"}, {16_KiB, "binary_tree"}, {32_KiB, "linear"},
             {64_KiB, "binary_tree"}, {any_size, "knomial"}}},
      {1024, {{16_KiB, "knomial"}, {32_KiB, "split_binary_tree"}, {any_size, "knomial"}}},
      {2048, {{512_KiB, "knomial"}, {any_size, "scatter_allgather"}}},
      {4096, {{256_KiB, "knomial"}, {any_size, "scatter_allgather"}}},
      {any_ranks, {{8_KiB, "knomial"}, {16_KiB, "binary_tree"}, {256_KiB, "knomial"},
                   {any_size, "scatter_allgather"}}}});
}

void add_reduce(RuleTable& table) {
  add(table, "reduce", Only::non_commutative, {
      {4, {{8_B, "in_order_binary"}, {any_size, "linear"}}},
      {8, {{any_size, "linear"}}},
      {16, {{1_KiB, "in_order_binary"}, {8_KiB, "linear"}, {16_KiB, "in_order_binary"},
            {256_KiB, "linear"}, {any_size, "in_order_binary"}}},
      {128, {{any_size, "in_order_binary"}}},
      {256, {{512_B, "in_order_binary"}, {1_KiB, "linear"}, {any_size, "in_order_binary"}}},
      {any_ranks, {{any_size, "in_order_binary"}}}});
  add(table, "reduce", Only::any, {
      {4, {{8_B, "rabenseifner"}, {16_B, "binary_tree"}, {32_B, "pipeline"}, {256_KiB, "linear"},
           {512_KiB, "pipeline"}, {1_MiB, "pipeline"}, {any_size, "pipeline"}}},
      {8, {{4_KiB, "binary_tree"}, {64_KiB, "pipeline"}, {256_KiB, "binomial"}, {512_KiB, "linear"},
           {1_MiB, "binomial"}, {any_size, "linear"}}},
      {16, {{8_KiB, "binary_tree"}, {any_size, "binomial"}}},
      {32, {{4_KiB, "binary_tree"}, {any_size, "binomial"}}},
      {256, {{any_size, "binomial"}}},
      {512, {{8_KiB, "binomial"}, {16_KiB, "in_order_binary"}, {any_size, "binomial"}}},
      {2048, {{any_size, "binomial"}}},
      {4096, {{512_B, "binomial"}, {1_KiB, "in_order_binary"}, {8_KiB, "binomial"},
              {16_KiB, "in_order_binary"}, {any_size, "binomial"}}},
      {any_ranks, {{16_B, "binomial"}, {32_B, "in_order_binary"}, {1_KiB, "binomial"},
                   {2_KiB, "in_order_binary"}, {8_KiB, "binomial"}, {16_KiB, "in_order_binary"},
                   {any_size, "binomial"}}}});
}

void add_reduce_scatter(RuleTable& table) {
  add(table, "reduce_scatter", Only::non_commutative, {
      {any_ranks, {{any_size, "reduce_then_scatter"}}}});
  add(table, "reduce_scatter", Only::any, {
      {4, {{64_KiB, "ring"}, {128_KiB, "butterfly"}, {any_size, "ring"}}},
      {8, {{8_B, "reduce_then_scatter"}, {256_KiB, "recursive_halving"}, {any_size, "ring"}}},
      {32, {{256_KiB, "recursive_halving"}, {any_size, "ring"}}},
      {64, {{64_B, "reduce_then_scatter"}, {2_KiB, "recursive_halving"}, {512_KiB, "butterfly"},
            {any_size, "ring"}}},
      {128, {{256_B, "reduce_then_scatter"}, {512_B, "recursive_halving"}, {2_KiB, "butterfly"},
             {4_KiB, "recursive_halving"}, {any_size, "butterfly"}}},
      {256, {{256_B, "reduce_then_scatter"}, {512_B, "recursive_halving"},
             {any_size, "butterfly"}}},
      {512, {{256_B, "reduce_then_scatter"}, {1_KiB, "recursive_halving"},
             {any_size, "butterfly"}}},
      {1024, {{512_B, "reduce_then_scatter"}, {2_KiB, "recursive_halving"}, {8_KiB, "butterfly"},
              {16_KiB, "recursive_halving"}, {any_size, "butterfly"}}},
      {2048, {{512_B, "reduce_then_scatter"}, {4_KiB, "recursive_halving"}, {16_KiB, "butterfly"},
              {32_KiB, "recursive_halving"}, {any_size, "butterfly"}}},
      {4096, {{512_B, "reduce_then_scatter"}, {4_KiB, "recursive_halving"},
              {any_size, "butterfly"}}},
      {any_ranks, {{1_KiB, "reduce_then_scatter"}, {8_KiB, "recursive_halving"},
                   {any_size, "butterfly"}}}});
}

void add_reduce_scatter_block(RuleTable& table) {
  add(table, "reduce_scatter_block", Only::non_commutative, {
      {any_ranks, {{any_size, "reduce_then_scatter"}}}});
  add(table, "reduce_scatter_block", Only::any, {
      {4, {{4_B, "recursive_doubling"}, {8_B, "butterfly"}, {16_B, "recursive_halving"},
           {128_B, "butterfly"}, {256_B, "recursive_halving"}, {4_KiB, "butterfly"},
           {8_KiB, "recursive_halving"}, {128_KiB, "butterfly"},
           {any_size, "reduce_then_scatter"}}},
      {8, {{8_B, "recursive_halving"}, {32_B, "recursive_doubling"}, {256_B, "butterfly"},
           {8_KiB, "recursive_halving"}, {16_KiB, "butterfly"}, {1_MiB, "recursive_halving"},
           {any_size, "reduce_then_scatter"}}},
      {16, {{4_B, "reduce_then_scatter"}, {32_B, "recursive_halving"}, {128_B, "butterfly"},
            {512_KiB, "recursive_halving"}, {4_MiB, "reduce_then_scatter"},
            {any_size, "butterfly"}}},
      {32, {{32_B, "reduce_then_scatter"}, {512_KiB, "recursive_halving"},
            {2_MiB, "reduce_then_scatter"}, {4_MiB, "recursive_halving"}, {any_size, "butterfly"}}},
      {any_ranks, {{4_B, "recursive_halving"}, {16_B, "reduce_then_scatter"}, {64_KiB, "butterfly"},
                   {256_KiB, "reduce_then_scatter"}, {any_size, "butterfly"}}}});
}

void add_allgather(RuleTable& table) {
  // Open MPI goes by the send count, which programs give as zero with MPI_IN_PLACE.
  add(table, "allgather", Only::in_place, {
      {2048, {{any_size, "recursive_doubling"}}},
      {4096, {{any_size, "bruck"}}},
      {any_ranks, {{any_size, "recursive_doubling"}}}});
  add(table, "allgather", Only::any, {
      {3, {{any_size, "two_proc"}}},
      {32, {{any_size, "recursive_doubling"}}},
      {64, {{1_KiB, "recursive_doubling"}, {64_KiB, "neighbor"}, {any_size, "ring"}}},
      {128, {{512_B, "recursive_doubling"}, {64_KiB, "neighbor"}, {any_size, "ring"}}},
      {256, {{512_B, "recursive_doubling"}, {128_KiB, "neighbor"}, {512_KiB, "ring"},
             {1_MiB, "neighbor"}, {any_size, "ring"}}},
      {512, {{32_B, "recursive_doubling"}, {128_B, "bruck"}, {1_KiB, "recursive_doubling"},
             {128_KiB, "neighbor"}, {512_KiB, "ring"}, {1_MiB, "neighbor"}, {any_size, "ring"}}},
      {1024, {{64_B, "recursive_doubling"}, {256_B, "bruck"}, {2_KiB, "recursive_doubling"},
              {any_size, "neighbor"}}},
      {2048, {{4_B, "recursive_doubling"}, {8_B, "bruck"}, {16_B, "recursive_doubling"},
              {32_B, "bruck"}, {256_B, "recursive_doubling"}, {512_B, "bruck"},
              {4_KiB, "recursive_doubling"}, {any_size, "neighbor"}}},
      {4096, {{32_B, "bruck"}, {128_B, "recursive_doubling"}, {512_B, "bruck"},
              {4_KiB, "recursive_doubling"}, {any_size, "neighbor"}}},
      {any_ranks, {{2_B, "recursive_doubling"}, {8_B, "bruck"}, {16_B, "recursive_doubling"},
                   {512_B, "bruck"}, {4_KiB, "recursive_doubling"}, {any_size, "neighbor"}}}});
}

void add_allgatherv(RuleTable& table) {
  add(table, "allgatherv", Only::any, {
      {3, {{2_KiB, "ring"}, {4_KiB, "two_proc"}, {8_KiB, "ring"}, {any_size, "two_proc"}}},
      {8, {{256_B, "gather_bcast"}, {4_KiB, "neighbor"}, {8_KiB, "ring"}, {16_KiB, "neighbor"},
           {256_KiB, "bruck"}, {any_size, "neighbor"}}},
      {16, {{1_KiB, "gather_bcast"}, {any_size, "bruck"}}},
      {32, {{128_B, "gather_bcast"}, {256_KiB, "bruck"}, {any_size, "ring"}}},
      {64, {{256_B, "gather_bcast"}, {8_KiB, "bruck"}, {any_size, "ring"}}},
      {128, {{256_B, "gather_bcast"}, {4_KiB, "bruck"}, {any_size, "ring"}}},
      {256, {{1_KiB, "bruck"}, {64_KiB, "neighbor"}, {any_size, "ring"}}},
      {512, {{1_KiB, "bruck"}, {any_size, "ring"}}},
      {1024, {{512_B, "bruck"}, {1_KiB, "gather_bcast"}, {4_KiB, "bruck"}, {1_MiB, "neighbor"},
              {any_size, "ring"}}},
      {any_ranks, {{4_KiB, "bruck"}, {any_size, "neighbor"}}}});
}

void add_gather(RuleTable& table) {
  add(table, "gather", Only::any, {
      {4, {{2_B, "linear_sync"}, {4_B, "linear"}, {32_KiB, "binomial"}, {64_KiB, "linear"},
           {128_KiB, "binomial"}, {any_size, "linear_sync"}}},
      {8, {{1_KiB, "binomial"}, {8_KiB, "linear"}, {32_KiB, "binomial"}, {256_KiB, "linear"},
           {any_size, "linear_sync"}}},
      {256, {{any_size, "binomial"}}},
      {512, {{2_KiB, "binomial"}, {8_KiB, "linear"}, {any_size, "binomial"}}},
      {any_ranks, {{any_size, "binomial"}}}});
}

void add_scatter(RuleTable& table) {
  add(table, "scatter", Only::any, {
      {4, {{2_B, "linear_nb"}, {128_KiB, "linear"}, {256_KiB, "linear_nb"}, {any_size, "linear"}}},
      {8, {{2_KiB, "binomial"}, {4_KiB, "linear"}, {8_KiB, "binomial"}, {32_KiB, "linear"},
           {1_MiB, "linear_nb"}, {any_size, "linear"}}},
      {16, {{16_KiB, "binomial"}, {1_MiB, "linear_nb"}, {any_size, "linear"}}},
      {32, {{16_KiB, "binomial"}, {32_KiB, "linear"}, {any_size, "linear_nb"}}},
      {64, {{512_B, "binomial"}, {8_KiB, "linear_nb"}, {16_KiB, "binomial"},
            {any_size, "linear_nb"}}},
      {any_ranks, {{512_B, "binomial"}, {any_size, "linear_nb"}}}});
}
// clang-format on

}  // namespace

RuleTable open_mpi_rules() {
  RuleTable table;
  for (const std::string_view operation : collective_names) {
    add_rule(table, operation, "libnbc", {.only = Only::non_blocking_call});
  }
  for (const auto add_operation :
       {add_allreduce, add_alltoall, add_alltoallv, add_barrier, add_bcast, add_reduce,
        add_reduce_scatter, add_reduce_scatter_block, add_allgather, add_allgatherv, add_gather,
        add_scatter}) {
    add_operation(table);
  }
  for (const char* operation : {"gatherv", "scatterv", "scan", "exscan"}) {
    add_rule(table, operation, "linear");
  }
  return table;
}

}  // namespace gapsim
