#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/trace/block_files.hpp"
#include "sim/trace/communicators.hpp"
#include "sim/trace/format/notes.hpp"

namespace gapsim {

/// What the notes say about one rank. Converted and generated ranks have none.
struct RankNotes {
  Host host;
  std::vector<ClockOffset> clock_offsets;
  std::vector<Neighbors> neighbors;
  std::vector<Module> modules;
  std::vector<Outcome> outcomes;  ///< Ascending by call.
};

/// Where a rank's blocks lie.
struct RankExtent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  CallNumber records = 0;
  std::uint32_t file = 0;
  std::uint8_t features = 0;
  bool present = false;
  bool finished = false;
};

/// A trace directory, opened for reading. Opening checks its structure and reads its notes; the
/// calls are streamed by a Cursor or a MeasuredCursor. Safe to share between threads.
class Trace {
 public:
  /// Throws InputError if the trace is missing, cut or damaged.
  explicit Trace(std::filesystem::path directory);
  /// For a temporary copy: messages name `original`, which directory() returns.
  Trace(std::filesystem::path directory, std::filesystem::path original);

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }
  [[nodiscard]] Rank ranks() const { return static_cast<Rank>(extents_.size()); }
  /// Those that the launcher started. The rest were spawned.
  [[nodiscard]] Rank launched_ranks() const { return launched_ranks_; }
  /// False if the job was killed: its ranks end wherever they had got to.
  [[nodiscard]] bool complete() const { return complete_; }
  /// Whether it holds the times of a real run.
  [[nodiscard]] bool measured() const { return measured_; }
  /// Whether a nanosecond of computation stands for a flop.
  [[nodiscard]] bool counts_flops() const;
  [[nodiscard]] CallNumber records() const;
  /// The Features of all ranks together.
  [[nodiscard]] std::uint8_t features() const { return features_; }
  [[nodiscard]] Bytes stored_size() const { return files_.total_size(); }

  [[nodiscard]] const std::map<std::string, std::string>& properties() const { return properties_; }
  [[nodiscard]] std::span<const std::string> function_names() const { return function_names_; }
  [[nodiscard]] const std::string& name_of(const Call& call) const {
    return function_names_[call.function];
  }
  [[nodiscard]] const Communicators& communicators() const { return communicators_; }
  [[nodiscard]] const RankNotes& notes(Rank rank) const;
  /// For each rank, its recorded host, numbered by first appearance; empty if none was recorded.
  [[nodiscard]] std::vector<std::int32_t> recorded_nodes() const;

  [[nodiscard]] const RankExtent& extent(Rank rank) const { return extents_[rank]; }
  [[nodiscard]] const BlockFiles& files() const { return files_; }

 private:
  void scan(std::uint32_t file);
  void recover(Rank rank);
  void add_block(std::uint32_t file, std::uint64_t offset, const BlockHeader& header);
  void add_note(Rank rank, Note note);
  void check_ranks() const;

  std::filesystem::path directory_;
  Rank launched_ranks_ = 0;
  bool complete_ = true;
  bool measured_ = false;
  std::uint8_t features_ = 0;
  BlockFiles files_;
  std::vector<RankExtent> extents_;
  std::vector<std::string> function_names_;
  std::map<std::string, std::string> properties_;
  Communicators communicators_;
  std::unordered_map<Rank, RankNotes> notes_;
};

}  // namespace gapsim
