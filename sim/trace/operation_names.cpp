#include "sim/trace/operation_names.hpp"

#include <array>
#include <cctype>

namespace gapsim {

std::string_view operation_name(Operation operation) {
  // clang-format off
  static constexpr auto names = std::to_array<std::string_view>({
      "local", "tracer", "unmodelled", "delay", "phase", "poll",
      "send", "receive", "sendrecv", "probe", "wait", "release",
      "barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather", "allgatherv",
      "alltoall", "alltoallv", "reduce", "allreduce", "reduce_scatter", "reduce_scatter_block",
      "scan", "exscan", "neighbor_exchange", "agree",
      "put", "get", "fence", "lock", "flush", "flush_local", "expose", "access", "end_access",
      "end_exposure",
      "file_read", "file_write", "file_control"});
  // clang-format on
  static_assert(names.size() == static_cast<std::size_t>(last_operation) + 1);
  return names.at(static_cast<std::size_t>(operation));
}

std::string collective_function(Operation operation) {
  std::string name{operation_name(operation)};
  name.front() = static_cast<char>(std::toupper(name.front()));
  return "MPI_" + name;
}

}  // namespace gapsim
