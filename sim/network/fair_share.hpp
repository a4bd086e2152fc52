#pragma once

#include <algorithm>

#include "sim/base/time_queue.hpp"

namespace gapsim {

/// A server that divides its time evenly among its jobs. All jobs gain service at one pace, so one
/// counter stands for them all and a change costs O(log n), however many it slows.
class FairShare {
 public:
  [[nodiscard]] bool idle() const { return jobs_.empty(); }

  /// Makes an idle server start work at `time`.
  void restart(Duration time) { clock_ = time; }

  /// `work` is the time that the job would take alone.
  void add(Duration now, Duration work, std::uint32_t job) {
    serve_until(now);
    jobs_.push(served_ + work, job);
  }

  /// Serves nobody from `now` to `until`.
  void pause(Duration now, Duration until) {
    serve_until(now);
    clock_ = std::max(clock_, until);
  }

  /// If no job comes first.
  [[nodiscard]] Duration next_finish() const {
    return idle() ? never : clock_ + (jobs_.next_time() - served_) * job_count();
  }

  /// Ends the job that finishes at next_finish().
  std::uint32_t finish() {
    clock_ = next_finish();
    const TimeQueue::Entry done = jobs_.pop();
    served_ = idle() ? Duration::zero() : done.time;
    return static_cast<std::uint32_t>(done.label);
  }

 private:
  [[nodiscard]] std::int64_t job_count() const { return static_cast<std::int64_t>(jobs_.size()); }

  void serve_until(Duration now) {
    if (now <= clock_) {
      return;
    }
    if (!idle()) {
      served_ = std::min(served_ + (now - clock_) / job_count(), jobs_.next_time());
    }
    clock_ = now;
  }

  TimeQueue jobs_;     ///< By the value of `served_` at which each is done.
  Duration served_{};  ///< The service of a job that was here all along, up to `clock_`.
  Duration clock_{};
};

}  // namespace gapsim
