#pragma once

#include <filesystem>
#include <string>

#include "sim/base/units.hpp"

namespace gapsim {

constexpr int trace_format_version = 1;
constexpr const char* block_file_extension = ".blocks";

/// Describes one world of ranks: the first, or one that was spawned and follows the others.
struct Manifest {
  Rank first_rank = 0;
  Rank ranks = 0;
  bool complete = false;  ///< Set once every rank has written its last block.

  [[nodiscard]] std::string text() const;
};

/// "manifest.yaml", or "manifest-N.yaml" for the spawned world whose ranks start at N.
std::string manifest_name(Rank first_rank);

/// The name of the block file whose ranks start at `first_rank`.
std::string block_file_name(Rank first_rank);

/// Whether the directory has a manifest or blocks, which a new trace must not be mixed with.
bool holds_trace(const std::filesystem::path& directory);

}  // namespace gapsim
