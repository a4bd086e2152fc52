#pragma once

#include <bit>
#include <vector>

#include "sim/base/event_queue.hpp"
#include "sim/base/pool.hpp"

namespace gapsim {

/// Something that must happen in the order of time. At equal times, in this order.
struct Step {
  enum class Kind : std::uint8_t {
    acknowledge,  ///< A receiver sees data whose sender waits for that.
    answer,       ///< A receiver answers a request that a receive has matched.
    stream,       ///< A sender has its reply, and sends the data.
    advance,      ///< A non-blocking collective has finished a round.
    storage,      ///< The file system may have finished an access.
    resume,       ///< The replay has caught up with a rank.
  };

  Kind kind = Kind::resume;
  PoolId subject = no_id;  ///< A message, task or rank.
};

/// What the replay does next. Ready ranks run first, in any order and as far ahead as they can:
/// what they do carries its own times. Only when none is left is the earliest step certain to be
/// the earliest, and `now` moves on to it.
class Agenda {
 public:
  explicit Agenda(Rank ranks) : ready_(std::bit_ceil(static_cast<std::size_t>(ranks))) {}

  /// A rank may stand in the queue once.
  void push_ready(Rank rank) { ready_[pushed_++ & (ready_.size() - 1)] = rank; }
  [[nodiscard]] bool has_ready() const { return popped_ != pushed_; }
  Rank pop_ready() { return ready_[popped_++ & (ready_.size() - 1)]; }
  /// The rank that runs after `others` more. Any rank if the queue is shorter.
  [[nodiscard]] Rank upcoming(std::size_t others) const {
    return ready_[(popped_ + others) & (ready_.size() - 1)];
  }
  [[nodiscard]] std::size_t ready_count() const { return pushed_ - popped_; }

  /// Equal steps go in the order of `partner`.
  void schedule(Duration time, Step step, Rank partner = 0) {
    steps_.push(std::max(time, now_), static_cast<std::uint64_t>(step.kind) << 56U |
                                          static_cast<std::uint64_t>(partner) << 32U |
                                          step.subject);
  }
  [[nodiscard]] Duration next_time() const { return steps_.next_time(); }
  /// Whether a step other than a rank's resuming is left for this very moment.
  [[nodiscard]] bool has_step_due() const {
    const auto [time, label] = steps_.peek();
    return time == now_ && static_cast<Step::Kind>(label >> 56U) != Step::Kind::resume;
  }
  Step pop_step() {
    const auto [time, label] = steps_.pop();
    now_ = time;
    return {static_cast<Step::Kind>(label >> 56U), static_cast<PoolId>(label)};
  }

  /// Nothing that has yet to be replayed happens before this.
  [[nodiscard]] Duration now() const { return now_; }
  void advance_to(Duration time) { now_ = time; }

 private:
  std::vector<Rank> ready_;
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
  EventQueue steps_;
  Duration now_{};
};

}  // namespace gapsim
