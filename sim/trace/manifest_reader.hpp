#pragma once

#include <filesystem>
#include <vector>

#include "sim/trace/format/manifest.hpp"

namespace gapsim {

/// The launched world, and then each spawned one. Throws InputError.
std::vector<Manifest> read_manifests(const std::filesystem::path& directory);

}  // namespace gapsim
