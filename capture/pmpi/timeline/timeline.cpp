#include "capture/pmpi/timeline/timeline.hpp"

#include <algorithm>
#include <utility>

#include "capture/pmpi/timeline/process_facts.hpp"

namespace gapsim::pmpi {
namespace {

/// A loop that only polls, even in Python, is back within this. Anything longer is work.
constexpr Nanoseconds longest_spin_gap = 300ns;
/// After this many bare polls, a long gap is the scheduler's or an interrupt's, and not work.
constexpr std::uint64_t established_spin = 256;

/// The work after which polls are written. Polls are where a replay makes progress, so they stay
/// dense at first; they thin out as the loop goes on, so that the trace stays small.
Nanoseconds poll_spacing(Nanoseconds work_so_far) {
  return std::clamp<Nanoseconds>(work_so_far / 16, 20us, 5ms);
}

}  // namespace

Timeline::Timeline(RankFile& file, Rank rank, std::size_t budget, const Clock& clock)
    : file_{file},
      clock_{clock},
      writer_{rank, budget, clock.now(), [&file](ByteView block) { file.write(block); }} {}

void Timeline::prepare(const Call& first) {
  note_module_of(first.site);
  file_.journal().restart(0, writer_.clock());
  file_.journal().define(first, scratch_);  // The first store to each page of a file is slow.
  file_.journal().start(0, 0ns);
}

void Timeline::start_with(const Call& first) {
  writer_.start_at(0, now());
  file_.journal().restart(0, writer_.clock());
  mark(first, {});
}

CallNumber Timeline::mark(const Call& call, Entry entry) {
  settle_polls(entry);
  begin(call, entry.time);
  return end(call, 0ns);
}

void Timeline::amend(const Outcome& outcome) {
  writer_.amend(outcome);
  if (holds(outcome.call)) {
    define_new_calls();
    file_.journal().amend(outcome.call, writer_.index_of_held(outcome.call));
  }
}

void Timeline::flush() {
  writer_.flush();
  file_.journal().restart(writer_.first_call(), writer_.clock());
  defined_ = 0;
}

void Timeline::flush_after(const Call& call) {
  flush();
  const Nanoseconds start = begin(
      {.function = call.function, .operation = Operation::tracer, .flags = Flag::continued}, 0ns);
  stop(std::max(now() - start, 0ns));
}

void Timeline::define_new_calls() {
  for (; defined_ < writer_.table().size(); ++defined_) {
    const Call& call = writer_.table()[static_cast<CallIndex>(defined_)];
    file_.journal().define(call, scratch_);
    note_module_of(call.site);
  }
}

void Timeline::note_module_of(std::uint64_t site) {
  const auto holds_site = [&](const Module& known) {
    return site >= known.begin && site < known.end;
  };
  if (site == 0 || std::ranges::any_of(modules_, holds_site)) {
    return;
  }
  if (const std::optional<Module> found = module_at(site)) {
    note(modules_.emplace_back(*found));
  }
}

bool Timeline::was_spinning(const Entry& entry) const {
  return entry.time - entry.thread_left < longest_spin_gap;
}

void Timeline::fold_poll(const Call& call, Entry entry) {
  if (polling_ && was_spinning(entry)) {
    ++spins_;
  } else if (std::exchange(spins_, 0) < established_spin) {
    work_ += std::max(entry.time - reached(), 0ns);
  }
  polling_ = true;
  auto same =
      std::ranges::find(polls_, call.function, [](auto& held) { return held.call.function; });
  if (same == polls_.end()) {
    same = polls_.insert(same, {call});
  }
  ++same->count;
  polled_until_ = now();
  if (work_ >= poll_spacing(streak_work_)) {
    write_polls();
  }
}

void Timeline::end_polling(Entry& next) {
  // While one thread polled, the one that makes this call may have been computing.
  work_ = std::max(work_, polled_until_ - std::max(next.thread_left, writer_.clock()));
  if (was_spinning(next)) {
    next.time = polled_until_;
  }
  write_polls();
  polling_ = false;
  streak_work_ = 0ns;
  spins_ = 0;
}

void Timeline::write_polls() {
  streak_work_ += work_;
  for (const auto& [polled, count] : polls_) {
    Call call = polled;
    call.operation = Operation::poll;
    call.values = {&count, 1};
    const Nanoseconds start = begin(call, writer_.clock() + std::exchange(work_, 0ns));
    end(call, std::max(polled_until_ - start, 0ns));
  }
  polls_.clear();
  work_ = 0ns;
}

}  // namespace gapsim::pmpi
