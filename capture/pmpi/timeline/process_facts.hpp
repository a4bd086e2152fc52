#pragma once

#include <optional>
#include <string>

#include "sim/trace/format/notes.hpp"

namespace gapsim::pmpi {

Host this_host();
/// The same for all processes under one running kernel, whatever their host names. Not negative.
int kernel_identity();
std::string command_line();
/// In UTC, as ISO 8601.
std::string date_now();
std::optional<Module> module_at(std::uint64_t address);

}  // namespace gapsim::pmpi
