// Computation and one collective on the world, in turn. The vector forms get equal blocks.

#include "sim/generate/workload.hpp"
#include "sim/trace/operation_names.hpp"

namespace gapsim::workloads {
namespace {

/// How many lists of block sizes a member passes.
int lists_at(Operation operation, bool root) {
  switch (operation) {
    case Operation::gatherv:
    case Operation::scatterv:
      return root ? 1 : 0;
    case Operation::allgatherv:
    case Operation::reduce_scatter:
      return 1;
    case Operation::alltoallv:
      return 2;
    default:
      return 0;
  }
}

Iteration loop_of(Operation operation, const WorkloadSettings& settings) {
  const Bytes size = operation == Operation::barrier ? 0_B : settings.size;
  const std::vector<std::int64_t> blocks(
      static_cast<std::size_t>(lists_at(operation, true)) * settings.ranks,
      static_cast<std::int64_t>(count(size)));
  return [=](Script& script, Rank rank, int) {
    script.compute();
    const bool lists = lists_at(operation, rank == 0) > 0;
    script.collective(operation, size, std::span{blocks}.first(lists ? blocks.size() : 0));
  };
}

}  // namespace

std::vector<Workload> collective_loops() {
  std::vector<Workload> loops;
  for (auto number = static_cast<int>(Operation::barrier);
       number <= static_cast<int>(Operation::exscan); ++number) {
    const auto operation = static_cast<Operation>(number);
    loops.push_back({operation_name(operation), std::bind_front(loop_of, operation),
                     lists_at(operation, false) > 0 ? most_ranks_if_quadratic : max_ranks});
  }
  return loops;
}

}  // namespace gapsim::workloads
