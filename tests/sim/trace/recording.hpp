#pragma once

#include <fstream>

#include "sim/base/files.hpp"
#include "sim/trace/format/manifest.hpp"
#include "sim/trace/format/stream_writer.hpp"

namespace gapsim::test {

/// Writes one measured rank to a file of its own, as the capture library does.
class RankFile {
 public:
  RankFile(const std::filesystem::path& directory, Rank rank, std::size_t budget = 4096,
           Nanoseconds start = 0ns)
      : file_{directory / block_file_name(rank), std::ios::binary},
        stream_{rank, budget, start, [this](ByteView block) {
                  file_.write(reinterpret_cast<const char*>(block.data()), std::ssize(block));
                }} {}

  CallNumber append(const Call& call, Nanoseconds compute = 0ns, Nanoseconds duration = 0ns) {
    if (stream_.full()) {
      stream_.flush();
    }
    return stream_.append(call, compute, duration);
  }
  StreamWriter* operator->() { return &stream_; }

 private:
  std::ofstream file_;
  StreamWriter stream_;
};

inline std::filesystem::path start_trace(const std::filesystem::path& directory, Rank ranks,
                                         bool complete = true) {
  std::filesystem::create_directories(directory);
  write_text(directory / manifest_name(0), Manifest{0, ranks, complete}.text());
  return directory;
}

}  // namespace gapsim::test
