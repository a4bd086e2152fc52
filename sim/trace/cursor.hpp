#pragma once

#include <cstring>
#include <vector>

#include "sim/trace/trace.hpp"

namespace gapsim {

/// Streams one rank's records, holding one block at a time. It gives no access to how long calls
/// took: this is all that a prediction sees. Every call that it returns has been checked.
class Cursor {
 public:
  Cursor(const Trace& trace, Rank rank);
  Cursor(Cursor&&) = default;
  Cursor& operator=(Cursor&&) = default;

  /// Valid until the next call; null at the end. Throws InputError at a damaged block.
  const Call* next() {
    if (left_ == 0 && !load_block()) [[unlikely]] {
      return nullptr;
    }
    return &next_in_block();
  }
  /// The two halves of next() while the block lasts.
  [[nodiscard]] bool has_next_in_block() const { return left_ != 0; }
  const Call& next_in_block() {
    --left_;
    const CallIndex index = index_at(next_index_);
    next_index_ += sizeof index;
    const std::uint8_t* next_compute = next_compute_;
    compute_ = take_varint(next_compute);
    next_compute_ = next_compute;
    return calls_[index];
  }

  /// Starts loading what the next few records need.
  void prefetch() const {
    __builtin_prefetch(next_index_);
    __builtin_prefetch(next_compute_);
  }
  /// The same for their calls. Best done a while after prefetch().
  void prefetch_calls(std::uint32_t records) const {
    for (std::uint32_t ahead = 0; ahead < std::min(records, left_); ++ahead) {
      __builtin_prefetch(&calls_[index_at(next_index_ + ahead * sizeof(CallIndex))]);
    }
  }

  /// The computation before the current record.
  [[nodiscard]] Nanoseconds compute() const {
    return Nanoseconds{std::min(compute_, std::uint64_t{max_interval.count()})};
  }
  [[nodiscard]] bool computes() const { return compute_ != 0; }
  /// Of the current record.
  [[nodiscard]] CallNumber number() const { return block_end_ - left_ - 1; }

 private:
  friend class MeasuredCursor;

  static CallIndex index_at(const std::uint8_t* stored) {
    CallIndex index = 0;
    std::memcpy(&index, stored, sizeof index);
    return index;
  }

  /// Also unpacks the block's measured times into `times`, if given.
  bool load_block(ByteBuffer* times = nullptr);
  bool decode(ByteView body, const BlockHeader& header);
  void apply_outcomes(const BlockHeader& header, std::span<const Outcome> outcomes);
  bool check_calls();

  const std::uint8_t* next_index_ = nullptr;
  const std::uint8_t* next_compute_ = nullptr;
  std::uint64_t compute_ = 0;
  std::uint32_t left_ = 0;
  Rank rank_;
  std::vector<Call> calls_;
  const Trace* trace_;
  std::uint64_t offset_;
  CallNumber block_end_ = 0;
  std::vector<std::int64_t> values_;
  ByteBuffer columns_;
};

}  // namespace gapsim
