#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/staged_output.hpp"
#include "sim/trace/format/stream_writer.hpp"

namespace gapsim {

/// Writes a whole trace, rank after rank, into one block file. The directory appears at commit(),
/// whole, and never in place of one that holds anything.
class TraceWriter {
 public:
  TraceWriter(std::filesystem::path directory, Rank ranks);

  /// The value of Call::function for a name such as "MPI_Send".
  std::uint16_t function(std::string_view name);

  /// Ends the rank before it. Give `start`, its clock, for all ranks of a measured run.
  void begin_rank(Rank rank, std::optional<Nanoseconds> start = {});
  CallNumber append(const Call& call, Nanoseconds compute = {}, Nanoseconds duration = {}) {
    if (stream_->full()) {
      stream_->flush();
    }
    return stream_->append(call, compute, duration);
  }
  void amend(const Outcome& outcome) { stream_->amend(outcome); }
  void note(const Note& note) { stream_->note(note); }

  /// After the last rank.
  void commit();

 private:
  void check_written() const;

  std::filesystem::path directory_;
  StagedOutput output_;
  Rank ranks_;
  std::ofstream file_;
  FunctionNames functions_;
  std::optional<StreamWriter> stream_;
};

}  // namespace gapsim
