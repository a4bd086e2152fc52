#pragma once

#include <algorithm>

#include "capture/pmpi/back/invocation.hpp"

namespace gapsim::pmpi {

/// The data in one element, without its gaps.
inline std::int64_t size_of(MPI_Datatype type) {
  MPI_Count size = 0;
  if (type != MPI_DATATYPE_NULL && type != MPI_Datatype{}) {
    PMPI_Type_size_x(type, &size);
  }
  return std::max<std::int64_t>(size, 0);
}

/// Programs pass any type at all with a count of zero.
inline std::int64_t size_of(Count count, MPI_Datatype type) {
  return count.value > 0 ? count.value * size_of(type) : 0;
}

inline Bytes bytes_of(Count count, MPI_Datatype type) { return Bytes(size_of(count, type)); }

/// Read from the fields that each family's binary interface fixes, which saves a call.
inline Bytes bytes_received(const MPI_Status& status) {
#ifdef OPEN_MPI
  return Bytes{status._ucount};
#else
  const std::uint64_t high = static_cast<std::uint32_t>(status.count_hi_and_cancelled) >> 1U;
  return Bytes{(high << 32U) | static_cast<std::uint32_t>(status.count_lo)};
#endif
}

}  // namespace gapsim::pmpi
