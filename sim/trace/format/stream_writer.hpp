#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/trace/format/call_table.hpp"
#include "sim/trace/format/notes.hpp"

namespace gapsim {

/// The memory that one decoded block may take. A replay holds one block of every rank.
std::size_t block_budget(Rank ranks);

/// Encodes the records and notes of one rank as blocks. A measured rank's records abut: each starts
/// `compute` after the one before it ends.
class StreamWriter {
 public:
  using Sink = std::function<void(ByteView block)>;

  /// `start` is the rank's own clock before its first record, if the run was measured.
  StreamWriter(Rank rank, std::size_t budget, std::optional<Nanoseconds> start, Sink sink);

  /// Never writes: call flush() once full(). Neither time may be negative.
  CallNumber append(const Call& call, Nanoseconds compute, Nanoseconds duration = {}) {
    start(call, compute);
    return stop(duration);
  }

  /// The two halves of append(), between which a tracer reads its clock.
  CallIndex start(const Call& call, Nanoseconds compute) {
    const CallIndex index = table_.index_of(call);
    indices_.push_back(index);
    computes_.put(static_cast<std::uint64_t>(compute.count()));
    clock_ += measured_ ? compute : Nanoseconds{};
    return index;
  }
  CallNumber stop(Nanoseconds duration) {
    if (measured_) {
      durations_.put(static_cast<std::uint64_t>(duration.count()));
      clock_ += duration;
    }
    return first_call_ + indices_.size() - 1;
  }

  /// Sets the number of the next record, and the time before it. No record may be held.
  void start_at(CallNumber first_call, Nanoseconds clock);

  /// The number of the first record that is still held.
  [[nodiscard]] CallNumber first_call() const { return first_call_; }
  /// The end of the last record.
  [[nodiscard]] Nanoseconds clock() const { return clock_; }
  [[nodiscard]] const CallTable& table() const { return table_; }
  [[nodiscard]] CallIndex index_of_held(CallNumber call) const {
    return indices_[call - first_call_];
  }

  [[nodiscard]] bool full() const {
    return indices_.size() >= max_block_records ||
           table_.memory() + indices_.size() * sizeof(CallIndex) + computes_.bytes().size() >=
               budget_;
  }

  /// Changes the record in place while it is still here, and writes a note otherwise.
  void amend(const Outcome& outcome);
  /// Writes at once, ahead of the records still held.
  void note(const Note& note);
  void flush();
  /// Flushes and marks the rank's end. Nothing may follow.
  void finish();

 private:
  void write_calls(BlockKind kind);
  void write(BlockHeader header, ByteView times);
  void start_block();

  Rank rank_;
  std::size_t budget_;
  bool measured_;
  Nanoseconds clock_;
  Sink sink_;
  CallNumber first_call_ = 0;
  CallTable table_;
  std::vector<CallIndex> indices_;
  Encoder computes_;
  Encoder durations_;
  Encoder body_;
  ByteBuffer block_;
};

}  // namespace gapsim
