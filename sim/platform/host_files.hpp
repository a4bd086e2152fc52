#pragma once

#include <filesystem>

#include "sim/platform/placement.hpp"

namespace gapsim {

/// Places ranks as mpirun would with an Open MPI hostfile, or with a rankfile if the file's first
/// word is "rank".
Placement place_from_file(const Platform& platform, Rank ranks, const std::filesystem::path& file);

}  // namespace gapsim
