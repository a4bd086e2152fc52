#pragma once

#include <mpi.h>

#include <type_traits>

/// The tracer's own communication.
namespace gapsim::pmpi {

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of_group(MPI_Comm comm) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

template <class Value>
  requires std::is_trivially_copyable_v<Value>
Value broadcast(Value value, MPI_Comm comm, int root = 0) {
  PMPI_Bcast(&value, sizeof value, MPI_BYTE, root, comm);
  return value;
}

template <class Value>
  requires std::is_trivially_copyable_v<Value>
void send_value(const Value& value, int peer, int tag, MPI_Comm comm) {
  PMPI_Send(&value, sizeof value, MPI_BYTE, peer, tag, comm);
}

template <class Value>
  requires std::is_trivially_copyable_v<Value>
Value receive_value(int peer, int tag, MPI_Comm comm) {
  Value value{};
  PMPI_Recv(&value, sizeof value, MPI_BYTE, peer, tag, comm, MPI_STATUS_IGNORE);
  return value;
}

}  // namespace gapsim::pmpi
