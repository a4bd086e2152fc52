#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace gapsim {

/// Names an item of a Pool.
using PoolId = std::uint32_t;
constexpr PoolId no_id = 0;

/// Recycles items, so that a steady state allocates nothing. Items never move, and keep their old
/// contents when they are reused.
template <class Item>
class Pool {
 public:
  PoolId acquire() {
    if (free_.empty()) [[unlikely]] {
      return grow();
    }
    const PoolId id = free_.back();
    free_.pop_back();
    return id;
  }
  void release(PoolId id) { free_.push_back(id); }

  Item& operator[](PoolId id) { return chunks_[id / chunk_size][id % chunk_size]; }
  const Item& operator[](PoolId id) const { return chunks_[id / chunk_size][id % chunk_size]; }

 private:
  static constexpr PoolId chunk_size = 1024;

  [[gnu::noinline]] PoolId grow() {
    if (++last_ / chunk_size == chunks_.size()) {
      chunks_.push_back(std::make_unique<Item[]>(chunk_size));
    }
    return last_;
  }

  std::vector<std::unique_ptr<Item[]>> chunks_;
  std::vector<PoolId> free_;
  PoolId last_ = no_id;
};

}  // namespace gapsim
