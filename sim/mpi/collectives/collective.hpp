#pragma once

#include <cstdint>
#include <span>

#include "sim/mpi/collectives/schedule.hpp"
#include "sim/trace/format/call.hpp"

namespace gapsim {

struct CollectiveRules;

/// One member's view of a collective call. Members are positions: its own group from 0, and then
/// the remote group of an intercommunicator from `size`.
struct Collective {
  Operation operation = Operation::barrier;
  int size = 1;
  int remote_size = 0;
  int self = 0;
  int root = 0;             ///< -1 for MPI_PROC_NULL.
  bool first_group = true;  ///< True in exactly one group of an intercommunicator.
  bool non_blocking = false;
  Flag flags = Flag::none;
  Bytes bytes{};  ///< As in the Call, and so are the next two.
  std::uint64_t element_size = 1;
  std::span<const std::int64_t> values;
  /// Those given to select_algorithm. Some algorithms are made of other collectives, which choose
  /// by them; null stands for the textbook's.
  const CollectiveRules* rules = nullptr;
};

using Unfold = void (*)(const Collective&, Schedule&);

}  // namespace gapsim
