#include "capture/benchmark/layout.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace gapsim::benchmark {
namespace {

/// The leader starts and times each trial, which more ranks would blur.
constexpr std::size_t largest_group = 32;

struct Seat {
  int node = 0;  ///< Its lowest rank.
  std::array<char, 40> kernel{};
  cpu_set_t cores{};
};

Seat own_seat(int rank) {
  Seat seat;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Allreduce(&rank, &seat.node, 1, MPI_INT, MPI_MIN, node);
  MPI_Comm_free(&node);
  std::ifstream{"/proc/sys/kernel/random/boot_id"}.read(seat.kernel.data(), sizeof seat.kernel);
  sched_getaffinity(0, sizeof seat.cores, &seat.cores);
  return seat;
}

/// Fullest first.
std::vector<std::vector<int>> ranks_by_node(const std::vector<Seat>& seats) {
  std::map<int, std::vector<int>> by_first;
  for (std::size_t rank = 0; rank < seats.size(); ++rank) {
    by_first[seats[rank].node].push_back(static_cast<int>(rank));
  }
  std::vector<std::vector<int>> nodes;
  nodes.reserve(by_first.size());
  for (auto& [first, ranks] : by_first) {
    nodes.push_back(std::move(ranks));
  }
  std::ranges::stable_sort(nodes, std::greater{}, &std::vector<int>::size);
  return nodes;
}

std::array<std::vector<int>, 3> form_groups(const std::vector<std::vector<int>>& nodes) {
  std::vector<int> one_per_node(std::min(nodes.size(), largest_group));
  for (std::size_t node = 0; node < one_per_node.size(); ++node) {
    one_per_node[node] = nodes[node].front();
  }
  std::vector<int> one_node = nodes[0];
  one_node.resize(std::min(one_node.size(), largest_group));
  std::vector<int> two_nodes;
  if (nodes.size() > 1) {
    const auto each = static_cast<std::ptrdiff_t>(std::min(nodes[1].size(), largest_group / 2));
    two_nodes.assign(nodes[0].begin(), nodes[0].begin() + each);
    two_nodes.insert(two_nodes.end(), nodes[1].begin(), nodes[1].begin() + each);
  }
  return {one_per_node, one_node, two_nodes};
}

}  // namespace

Layout find_layout() {
  Layout layout;
  MPI_Comm_rank(MPI_COMM_WORLD, &layout.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &layout.ranks);
  const Seat own = own_seat(layout.rank);
  std::vector<Seat> seats(static_cast<std::size_t>(layout.ranks));
  MPI_Allgather(&own, sizeof own, MPI_BYTE, seats.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);

  const auto nodes = ranks_by_node(seats);
  layout.leader = nodes[0][0];
  layout.nodes = static_cast<int>(nodes.size());
  layout.ranks_per_node = static_cast<int>(nodes[0].size());
  layout.groups = form_groups(nodes);

  cpu_set_t cores{};
  for (const Seat& seat : seats) {
    if (seat.kernel == seats[static_cast<std::size_t>(layout.leader)].kernel) {
      ++layout.machine_ranks;
      CPU_OR(&cores, &cores, &seat.cores);
    }
  }
  layout.machine_cores = CPU_COUNT(&cores);
  return layout;
}

}  // namespace gapsim::benchmark
