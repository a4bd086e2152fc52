#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/trace/format/block.hpp"

namespace gapsim {

/// The block files of a trace. Only a few stay open at a time, however many there are.
class BlockFiles {
 public:
  BlockFiles() = default;
  BlockFiles(const BlockFiles&) = delete;
  BlockFiles& operator=(const BlockFiles&) = delete;
  ~BlockFiles();

  void find_in(const std::filesystem::path& directory);

  [[nodiscard]] std::uint32_t file_count() const {
    return static_cast<std::uint32_t>(files_.size());
  }
  [[nodiscard]] std::uint64_t size(std::uint32_t file) const { return files_[file].size; }
  [[nodiscard]] Bytes total_size() const;

  [[nodiscard]] bool has_journal(std::uint32_t file) const;
  /// What a killed rank had not yet flushed, if it left a journal. From here on the file reads as
  /// its first `offset` bytes and then those records, which start at `first_call`.
  void recover(std::uint32_t file, std::uint64_t offset, Rank rank, CallNumber first_call);

  /// Fills `into` from `offset`.
  void read(std::uint32_t file, std::uint64_t offset, std::span<std::uint8_t> into) const;
  [[nodiscard]] InputError damage(std::uint32_t file, std::uint64_t offset,
                                  std::string_view cause) const;

 private:
  struct File {
    std::filesystem::path path;
    std::uint64_t size = 0;
    mutable int descriptor = -1;
    ByteBuffer recovered;  ///< The last bytes of `size`, which are not on disk.
  };

  int descriptor(std::uint32_t file) const;

  std::vector<File> files_;
  mutable std::mutex mutex_;
  mutable std::deque<std::uint32_t> open_;
};

/// Throws FormatError unless the bytes start with a sound header.
BlockHeader parse_header(ByteView bytes);

}  // namespace gapsim
