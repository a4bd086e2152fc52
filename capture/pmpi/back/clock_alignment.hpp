#pragma once

#include <mpi.h>

#include "capture/pmpi/timeline/clock.hpp"
#include "sim/trace/format/notes.hpp"

namespace gapsim::pmpi {

/// The two ends of a ping-pong. `offset` turns the answering clock into the reference clock.
ClockOffset ask_time(const Clock& clock, int peer, int tag, MPI_Comm comm);
void tell_time(const Clock& clock, const ClockOffset& offset, int peer, int tag, MPI_Comm comm);

/// Relates the clocks of MPI_COMM_WORLD to that of its rank 0. Every method is collective.
class ClockAlignment {
 public:
  /// Finds the ranks that read one clock, and gives them one calibration of it.
  explicit ClockAlignment(Clock& clock);

  /// One rank for each clock measures, down a binomial tree: log2(nodes) rounds. `first` is the
  /// offset of rank 0, which is not zero in a spawned world.
  [[nodiscard]] ClockOffset measure(const Clock& clock, const ClockOffset& first) const;
  void release();

 private:
  MPI_Comm sharers_ = MPI_COMM_NULL;
  MPI_Comm leaders_ = MPI_COMM_NULL;
};

}  // namespace gapsim::pmpi
