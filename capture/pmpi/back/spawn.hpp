#pragma once

#include "capture/pmpi/back/session.hpp"

namespace gapsim::pmpi {

/// The children's half of MPI_Comm_spawn. Every method is collective over their world.
class Parents {
 public:
  /// Tells the parents, if there are any, that the children are under capture too.
  Parents();

  [[nodiscard]] bool exist() const { return link_ != MPI_COMM_NULL; }
  /// Claims ranks in the parents' trace, and relates the clock to theirs.
  void join(World& world, const Clock& clock);
  /// Defines the intercommunicator, and writes the children's part in agreeing on it.
  void record_link(const Invocation& init) const;

 private:
  MPI_Comm link_ = MPI_COMM_NULL;
  std::vector<Rank> ranks_;
};

}  // namespace gapsim::pmpi
