#include "capture/pmpi/back/known_processes.hpp"

#include <numeric>

#include "sim/trace/format/call.hpp"

namespace gapsim::pmpi {
namespace {

MPI_Group group_of(MPI_Comm comm, Side side) {
  MPI_Group group = MPI_GROUP_NULL;
  (side == Side::local ? PMPI_Comm_group : PMPI_Comm_remote_group)(comm, &group);
  return group;
}

}  // namespace

void KnownProcesses::learn(MPI_Comm comm, Side side, std::vector<Rank> ranks) {
  known_.push_back({group_of(comm, side), std::move(ranks)});
}

std::vector<Rank> KnownProcesses::ranks_of(MPI_Group group) const {
  int size = 0;
  PMPI_Group_size(group, &size);
  std::vector<int> members(size);
  std::iota(members.begin(), members.end(), 0);
  std::vector<int> places(size);
  std::vector<Rank> ranks(size, no_rank);
  for (const Known& known : known_) {
    PMPI_Group_translate_ranks(group, size, members.data(), known.group, places.data());
    for (const int member : members) {
      if (places[member] != MPI_UNDEFINED) {
        ranks[member] = known.ranks[places[member]];
      }
    }
  }
  return ranks;
}

std::vector<Rank> KnownProcesses::ranks_of(MPI_Comm comm, Side side) const {
  MPI_Group group = group_of(comm, side);
  std::vector<Rank> ranks = ranks_of(group);
  PMPI_Group_free(&group);
  return ranks;
}

void KnownProcesses::release() {
  for (Known& known : known_) {
    PMPI_Group_free(&known.group);
  }
  known_.clear();
}

}  // namespace gapsim::pmpi
