#pragma once

#include <filesystem>
#include <memory>

#include "sim/trace/format/journal.hpp"
#include "sim/trace/format/manifest.hpp"

namespace gapsim::pmpi {

/// A rank's block file and its journal. After a failure it keeps the cause, leaves both as they
/// are, and takes whatever follows in silence.
class RankFile {
 public:
  RankFile() = default;
  RankFile(const RankFile&) = delete;
  RankFile& operator=(const RankFile&) = delete;

  /// Never replaces a file.
  void create(const std::filesystem::path& path);
  void write(ByteView block);
  void fail(int cause);
  /// Removes the journal, which a whole file does not need.
  void close();
  /// Removes what create() made.
  void discard();

  [[nodiscard]] Journal& journal() { return *journal_; }
  /// An errno, or 0.
  [[nodiscard]] int failure() const { return failure_; }

 private:
  void map_journal();
  void unmap_journal();

  std::filesystem::path path_;
  int descriptor_ = -1;
  int failure_ = 0;
  std::uint64_t size_ = 0;
  /// Stands in while no file is mapped.
  std::unique_ptr<Journal> spare_ = std::make_unique<Journal>();
  Journal* journal_ = spare_.get();
};

// Both return an errno, or 0.
int create_manifest(const std::filesystem::path& directory, const Manifest& manifest);
int replace_manifest(const std::filesystem::path& directory, const Manifest& manifest);

/// Creates the manifest of a spawned world, and sets its first rank to the next free one.
int claim_ranks(const std::filesystem::path& directory, Manifest& manifest);

}  // namespace gapsim::pmpi
