#pragma once

#include <string>
#include <string_view>

#include "sim/trace/format/call.hpp"

namespace gapsim {

/// As it is spelt in Operation: "reduce_scatter".
std::string_view operation_name(Operation operation);

/// The blocking MPI function of a collective from barrier to exscan: "MPI_Reduce_scatter".
std::string collective_function(Operation operation);

/// Whether it is a collective whose peer is a root.
constexpr bool is_rooted(Operation operation) {
  return (operation >= Operation::bcast && operation <= Operation::scatterv) ||
         operation == Operation::reduce;
}

}  // namespace gapsim
