#include "sim/trace/format/manifest.hpp"

#include <algorithm>

namespace gapsim {

std::string Manifest::text() const {
  return "format: gapsim-trace\nversion: " + std::to_string(trace_format_version) +
         "\nranks: " + std::to_string(ranks) + "\ncomplete: " + (complete ? "true" : "false") +
         "\n";
}

std::string manifest_name(Rank first_rank) {
  return first_rank == 0 ? "manifest.yaml" : "manifest-" + std::to_string(first_rank) + ".yaml";
}

std::string block_file_name(Rank first_rank) {
  return "rank-" + std::to_string(first_rank) + block_file_extension;
}

bool holds_trace(const std::filesystem::path& directory) {
  std::error_code unreadable;
  return std::ranges::any_of(std::filesystem::directory_iterator{directory, unreadable},
                             [](const std::filesystem::path& file) {
                               return file.filename() == manifest_name(0) ||
                                      file.extension() == block_file_extension;
                             });
}

}  // namespace gapsim
