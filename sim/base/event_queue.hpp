#pragma once

#include <algorithm>

#include "sim/base/time_queue.hpp"

namespace gapsim {

/// A TimeQueue for a clock's events. Most are set a like time ahead, and so come almost in the
/// order in which they will leave. Those form a sorted run, and only the rest pay for the heap.
class EventQueue {
 public:
  [[nodiscard]] bool empty() const { return front_ == TimeQueue::end_marker; }
  [[nodiscard]] TimeQueue::Entry peek() const { return TimeQueue::unpack(front_); }
  [[nodiscard]] Duration next_time() const { return peek().time; }

  void push(Duration time, std::uint64_t label) {
    const Key key = TimeQueue::pack(time, label);
    front_ = std::min(front_, key);
    if (end_ - first_ > reach && key < at(end_ - reach - 1)) {
      rest_.push(time, label);
      return;
    }
    if (end_ - first_ == mask_) [[unlikely]] {
      grow();
    }
    std::size_t hole = end_++;
    at(end_) = TimeQueue::end_marker;
    for (; hole != first_ && key < at(hole - 1); --hole) {
      at(hole) = at(hole - 1);
    }
    at(hole) = key;
  }

  TimeQueue::Entry pop() {
    const Key popped = front_;
    if (popped == at(first_)) {
      ++first_;
    } else {
      rest_.pop();
    }
    front_ = std::min(at(first_), rest_.front());
    return TimeQueue::unpack(popped);
  }

 private:
  using Key = TimeQueue::Key;

  /// How many entries of the run a new one may overtake.
  static constexpr std::size_t reach = 8;

  Key& at(std::size_t position) { return run_[position & mask_]; }

  [[gnu::noinline]] void grow() {
    std::ranges::rotate(run_, run_.begin() + static_cast<std::ptrdiff_t>(first_ & mask_));
    end_ -= first_;
    first_ = 0;
    run_.resize(2 * run_.size());
    mask_ = run_.size() - 1;
  }

  Key front_ = TimeQueue::end_marker;
  std::vector<Key> run_{TimeQueue::end_marker};  ///< A ring. The end marker follows its last.
  std::size_t mask_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  TimeQueue rest_;
};

}  // namespace gapsim
