#pragma once

#include <cstdint>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

constexpr Duration never = Duration::max();

/// A binary min-heap of labelled times, none negative. Equal times leave in the order of their
/// labels, so the order of insertion never shows in a result.
class TimeQueue {
 public:
  struct Entry {
    Duration time;
    std::uint64_t label;
  };

  [[nodiscard]] bool empty() const { return keys_.size() == 1; }
  [[nodiscard]] std::size_t size() const { return keys_.size() - 1; }
  /// Its time is `never` if the queue is empty.
  [[nodiscard]] Entry peek() const { return unpack(keys_.front()); }
  [[nodiscard]] Duration next_time() const { return peek().time; }

  void push(Duration time, std::uint64_t label) {
    keys_.push_back(end_marker);
    raise(keys_.size() - 2, pack(time, label));
  }

  Entry pop() {
    const Key first = keys_.front();
    keys_.pop_back();
    const std::size_t left = keys_.size() - 1;
    const Key moved = keys_[left];
    keys_[left] = end_marker;
    if (left > 0) {
      // Sinking the hole to a leaf needs no unpredictable branch, and `moved` seldom rises far.
      std::size_t hole = 0;
      for (std::size_t child = 1; child < left; child = 2 * hole + 1) {
        child += static_cast<std::size_t>(keys_[child + 1] < keys_[child]);
        keys_[hole] = keys_[child];
        hole = child;
      }
      raise(hole, moved);
    }
    return unpack(first);
  }

 private:
  friend class EventQueue;
  __extension__ using Key = unsigned __int128;

  /// Follows the last entry, so that every node has two children to compare.
  static constexpr Key end_marker = ~Key{0} >> 1U;

  [[nodiscard]] Key front() const { return keys_.front(); }

  static Key pack(Duration time, std::uint64_t label) {
    return Key{static_cast<std::uint64_t>(time.count())} << 64U | label;
  }
  static Entry unpack(Key key) {
    return {Duration{static_cast<std::int64_t>(key >> 64U)}, static_cast<std::uint64_t>(key)};
  }

  void raise(std::size_t hole, Key key) {
    for (; hole > 0 && key < keys_[(hole - 1) / 2]; hole = (hole - 1) / 2) {
      keys_[hole] = keys_[(hole - 1) / 2];
    }
    keys_[hole] = key;
  }

  std::vector<Key> keys_{end_marker};
};

}  // namespace gapsim
