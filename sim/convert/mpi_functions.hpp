#pragma once

#include <string_view>

#include "sim/trace/format/call.hpp"

namespace gapsim::formats {

/// What the name of an MPI function tells an importer.
struct FunctionKind {
  enum class Form : std::uint8_t {
    plain,
    init,
    finalize,
    non_blocking,
    persistent,  ///< MPI_Send_init and its kin.
    start,       ///< MPI_Start and MPI_Startall.
    test,        ///< A wait that may find nothing.
  };
  /// How many of its requests a wait or a test completes.
  enum class Reach : std::uint8_t { one, any, all };

  Operation operation = Operation::unmodelled;
  Form form = Form::plain;
  Flag flags = Flag::none;
  Reach reach = Reach::one;
};

/// A function that is not known to stay within its process is unmodelled, never computation.
FunctionKind kind_of_function(std::string_view name);

}  // namespace gapsim::formats
