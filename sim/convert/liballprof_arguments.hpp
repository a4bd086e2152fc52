#pragma once

#include "sim/convert/liballprof_line.hpp"
#include "sim/trace/format/notes.hpp"

namespace gapsim::formats::liballprof {

/// What is needed to make sense of a line's ranks.
struct Context {
  const Communicator* communicator = nullptr;
  Rank rank = 0;
  /// MPICH's MPI_ANY_SOURCE is Open MPI's MPI_PROC_NULL, and the reverse.
  bool mpich = false;
};

struct ParsedCall {
  Call call;
  std::vector<std::int64_t> values;
};

/// The arguments of a send, a receive, a sendrecv or a collective.
ParsedCall parse_arguments(Operation operation, const Line& line, const Context& context);

}  // namespace gapsim::formats::liballprof
