#pragma once

#include <cstdint>
#include <vector>

namespace gapsim {

/// Names an item of a Pool.
using PoolId = std::uint32_t;
constexpr PoolId no_id = 0;

/// Recycles items, so that a steady state allocates nothing. An item keeps its old contents when it
/// is reused, and acquire() may move them all.
template <class Item>
class Pool {
 public:
  /// Growing holds the old items and the new at once. Room that is never used takes no memory.
  void reserve(std::size_t items) { items_.reserve(items + 1); }

  PoolId acquire() {
    if (free_.empty()) [[unlikely]] {
      return grow();
    }
    const PoolId id = free_.back();
    free_.pop_back();
    return id;
  }
  /// The list has room for every item, so this never allocates.
  void release(PoolId id) {
    if (free_.size() == free_.capacity()) {
      __builtin_unreachable();
    }
    free_.push_back(id);
  }

  [[nodiscard]] std::size_t in_use() const { return items_.size() - 1 - free_.size(); }

  Item& operator[](PoolId id) { return items_[id]; }
  const Item& operator[](PoolId id) const { return items_[id]; }

 private:
  [[gnu::noinline]] PoolId grow() {
    items_.emplace_back();
    free_.reserve(items_.capacity());
    return static_cast<PoolId>(items_.size() - 1);
  }

  std::vector<Item> items_ = std::vector<Item>(1);
  std::vector<PoolId> free_;
};

/// More about the items of a Pool, for the few occasions that need it.
template <class Item>
class SideTable {
 public:
  Item& operator[](PoolId id) {
    if (id >= items_.size()) [[unlikely]] {
      items_.resize(2 * std::size_t{id} + 1);
    }
    return items_[id];
  }
  const Item& operator[](PoolId id) const { return items_[id]; }

 private:
  std::vector<Item> items_;
};

}  // namespace gapsim
