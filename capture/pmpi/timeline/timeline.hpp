#pragma once

#include <vector>

#include "capture/pmpi/timeline/clock.hpp"
#include "capture/pmpi/timeline/rank_file.hpp"
#include "sim/trace/format/stream_writer.hpp"

namespace gapsim::pmpi {

/// When a thread entered a call, and when it had left the one before.
struct Entry {
  Nanoseconds time{};
  Nanoseconds thread_left{};
};

/// Lays a rank's calls end to end. A record lasts until it has been stored, so the tracer's cost
/// falls in its duration. Time before the end of the last record is never computation again, which
/// keeps out the time that a thread spent blocked while others made calls.
class Timeline {
 public:
  /// `budget` is the memory of a block, as block_budget() gives it.
  Timeline(RankFile& file, Rank rank, std::size_t budget, const Clock& clock);

  [[nodiscard]] Nanoseconds now() const { return clock_.now(); }
  /// The end of the last record or poll.
  [[nodiscard]] Nanoseconds reached() const { return std::max(writer_.clock(), polled_until_); }

  /// Does ahead of time what would make the first record slow.
  void prepare(const Call& first);
  /// The first record, which has no computation and no duration, and stands at this moment.
  void start_with(const Call& first);

  CallNumber write(const Call& call, Entry entry) {
    settle_polls(entry);
    const Nanoseconds start = begin(call, entry.time);
    return end(call, std::max(now() - start, 0ns));
  }
  /// A record of no duration.
  CallNumber mark(const Call& call, Entry entry);
  /// Counts a test or probe that found nothing.
  void fold_poll(const Call& call, Entry entry);

  void amend(const Outcome& outcome);
  /// Whether amending the record would cost no note.
  [[nodiscard]] bool holds(CallNumber call) const { return call >= writer_.first_call(); }
  void note(const Note& note) { writer_.note(note); }
  void flush();
  void finish() { writer_.finish(); }

 private:
  struct Polls {
    Call call;
    std::int64_t count = 0;
  };

  /// Returns when the record starts.
  Nanoseconds begin(const Call& call, Nanoseconds entry) {
    const Nanoseconds compute = std::max(entry - writer_.clock(), 0ns);
    const CallIndex index = writer_.start(call, compute);
    if (index >= defined_) [[unlikely]] {
      define_new_calls();
    }
    file_.journal().start(index, compute);
    return writer_.clock();
  }
  CallNumber stop(Nanoseconds duration) {
    file_.journal().stop(duration);
    return writer_.stop(duration);
  }
  CallNumber end(const Call& call, Nanoseconds duration) {
    const CallNumber number = stop(duration);
    if (writer_.full()) [[unlikely]] {
      flush_after(call);
    }
    return number;
  }
  void settle_polls(Entry& next) {
    if (polling_) [[unlikely]] {
      end_polling(next);
    }
  }

  void flush_after(const Call& call);
  void define_new_calls();
  void note_module_of(std::uint64_t site);
  [[nodiscard]] bool was_spinning(const Entry& entry) const;
  void end_polling(Entry& next);
  void write_polls();

  RankFile& file_;
  Clock clock_;
  StreamWriter writer_;
  std::size_t defined_ = 0;  ///< The calls of the writer's table that the journal knows.
  Encoder scratch_;
  std::vector<Module> modules_;

  bool polling_ = false;
  std::vector<Polls> polls_;  ///< Not yet written, one for each function.
  Nanoseconds polled_until_{};
  Nanoseconds work_{};         ///< Between those polls.
  Nanoseconds streak_work_{};  ///< Between all polls since the last other call.
  std::uint64_t spins_ = 0;    ///< Polls in a row with no work between them.
};

}  // namespace gapsim::pmpi
