#pragma once

#include <array>
#include <atomic>
#include <filesystem>

#include "sim/trace/format/block.hpp"

namespace gapsim {

inline std::filesystem::path journal_of(std::filesystem::path block_file) {
  return block_file.replace_extension(".journal");
}

/// The records of the block being written, as they lie in a file that the rank maps into memory.
/// The kernel keeps them if the rank is killed, and the rank makes no system call to save them.
/// Every change becomes visible in one last store, so the journal is sound at any instant.
class Journal {
 public:
  void restart(CallNumber first_call, Nanoseconds clock);

  /// Gives the call the next index. If it does not fit, the journal ends here until restart().
  void define(const Call& call, Encoder& scratch);

  void start(CallIndex index, Nanoseconds compute) {
    indices_[records_] = index;
    times_[records_].compute = compute;
  }
  void stop(Nanoseconds duration) {
    times_[records_].duration = duration;
    commit();
    records_ += 1 - overflowed_;
  }
  void amend(CallNumber call, CallIndex index) {
    commit();
    if (overflowed_ == 0) {
      indices_[call - first_call_] = index;
    }
  }

  /// The records as one block; none unless they start at `first_call`. Throws FormatError.
  [[nodiscard]] ByteBuffer as_block(Rank rank, CallNumber first_call) const;

 private:
  struct Times {
    Nanoseconds compute;
    Nanoseconds duration;
  };

  static void commit() { std::atomic_signal_fence(std::memory_order_release); }

  CallNumber first_call_;
  Nanoseconds clock_;
  std::uint64_t records_;
  std::uint64_t overflowed_;
  std::uint64_t call_bytes_;
  std::array<Times, max_block_records> times_;
  std::array<CallIndex, max_block_records> indices_;
  std::array<std::uint8_t, count(128_KiB)> calls_;
};

}  // namespace gapsim
