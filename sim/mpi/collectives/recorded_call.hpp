#pragma once

#include <algorithm>

#include "sim/mpi/collectives/collective.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// A blocking collective among threads has a request too, but must still match the plain blocking
/// calls of other ranks.
inline bool is_immediate(const Trace& trace, const Call& call) {
  if (call.request == blocking) {
    return false;
  }
  const std::string& name = trace.name_of(call);
  return name.starts_with("MPI_I") ? !name.starts_with("MPI_Intercomm") : name == "MPI_Comm_idup";
}

/// What an algorithm needs of a trace's call. It points to the call's values and to `rules`.
inline Collective collective_of(const Trace& trace, const Call& call, const Membership& view,
                                const CollectiveRules& rules) {
  return {.operation = call.operation,
          .size = view.size(),
          .remote_size = view.remote_size(),
          .self = view.position,
          .root = call.peer < 0 ? -1 : view.position_of(call.peer),
          .first_group = view.first_group,
          .non_blocking = is_immediate(trace, call),
          .flags = call.flags,
          .bytes = call.bytes,
          .element_size = std::max<std::uint64_t>(call.element_size, 1),
          .values = call.values,
          .rules = &rules};
}

}  // namespace gapsim
