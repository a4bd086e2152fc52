#pragma once

#include <algorithm>
#include <vector>

#include "sim/trace/format/block.hpp"

namespace gapsim {

/// The distinct calls of the block being written. Programs repeat a few calls many times.
class CallTable {
 public:
  CallIndex index_of(const Call& call) {
    // In a loop, what followed the last call before follows it again.
    if (calls_.empty() || !same(calls_[followers_[last_]], call)) {
      const CallIndex index = look_up(call);
      followers_[last_] = index;
    }
    last_ = followers_[last_];
    return last_;
  }

  /// Its values are valid until the table next changes.
  Call& operator[](CallIndex index) { return calls_[index]; }
  const Call& operator[](CallIndex index) const { return calls_[index]; }

  [[nodiscard]] std::size_t size() const { return calls_.size(); }
  /// What a reader needs to hold the table.
  [[nodiscard]] std::size_t memory() const {
    return calls_.size() * sizeof(Call) + values_.size() * sizeof(std::int64_t);
  }
  [[nodiscard]] std::uint8_t features() const;
  void write(Encoder& out) const;
  void clear();

 private:
  static std::size_t hash(const Call& call) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    std::uint64_t sum = call.function + (std::uint64_t{call.request} << 16U) +
                        (static_cast<std::uint64_t>(call.peer) << 36U);
    sum = sum * odd + count(call.bytes) + (static_cast<std::uint64_t>(call.tag) << 32U);
    sum = sum * odd + call.site + static_cast<std::uint64_t>(call.communicator);
    for (const std::int64_t value : call.values) {
      sum = sum * odd + static_cast<std::uint64_t>(value);
    }
    return (sum * odd) >> 40U;
  }

  static bool same(const Call& a, const Call& b) {
    return a.function == b.function && a.operation == b.operation && a.flags == b.flags &&
           a.peer == b.peer && a.tag == b.tag && a.request == b.request &&
           a.communicator == b.communicator && a.bytes == b.bytes &&
           a.element_size == b.element_size && a.site == b.site &&
           // With a predicate it is a loop, which beats a call of memcmp on lists this short.
           std::ranges::equal(a.values, b.values, [](auto x, auto y) { return x == y; });
  }

  CallIndex look_up(const Call& call);
  CallIndex add(const Call& call);
  void enter(std::size_t index);

  std::vector<Call> calls_;
  std::vector<std::int64_t> values_;
  std::vector<CallIndex> followers_;
  CallIndex last_ = 0;
  /// Open addressing; 0 is empty, and anything else an index plus one.
  std::vector<CallIndex> slots_ = std::vector<CallIndex>(32);
};

}  // namespace gapsim
