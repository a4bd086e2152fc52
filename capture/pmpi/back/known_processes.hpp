#pragma once

#include <mpi.h>

#include <vector>

#include "sim/base/units.hpp"

namespace gapsim::pmpi {

enum class Side : std::uint8_t { local, remote };

/// Turns MPI's groups into ranks of the trace.
class KnownProcesses {
 public:
  void learn(MPI_Comm comm, Side side, std::vector<Rank> ranks);

  /// no_rank for a process that has not been learnt.
  [[nodiscard]] std::vector<Rank> ranks_of(MPI_Group group) const;
  [[nodiscard]] std::vector<Rank> ranks_of(MPI_Comm comm, Side side) const;
  void release();

 private:
  struct Known {
    MPI_Group group;
    std::vector<Rank> ranks;
  };

  std::vector<Known> known_;
};

}  // namespace gapsim::pmpi
