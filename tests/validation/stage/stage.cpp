#include "tests/validation/stage/stage.hpp"

#include <utility>

#include "sim/trace/cursor.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim::test {
namespace {

/// Notes the time before and in each call, in nanoseconds of its rank's clock.
class Stopwatch final : public Observer, public Pacer {
 public:
  Stopwatch(Rank ranks, const Mishaps& mishaps) : mishaps_{mishaps}, ranks_(ranks) {}

  Duration compute_time(Rank rank, CallNumber /*record*/, Duration /*start*/,
                        Duration usual) override {
    return usual + ranks_[rank].delay;
  }

  void on_call(const CallEvent& event) override {
    Log& log = ranks_[event.rank];
    log.delay = mishaps_.delay ? mishaps_.delay(event.rank, *event.call, event.end) : Duration{};
    for (const Duration time : {event.start, event.end + log.delay}) {
      const auto now =
          std::chrono::round<Nanoseconds>(mishaps_.clock ? mishaps_.clock(event.rank, time) : time);
      log.steps.put((now - std::exchange(log.clock, now)).count());
    }
  }

  [[nodiscard]] Decoder steps_of(Rank rank) const { return Decoder{ranks_[rank].steps.bytes()}; }

 private:
  struct Log {
    Encoder steps;
    Nanoseconds clock{};
    Duration delay{};
  };

  const Mishaps& mishaps_;
  std::vector<Log> ranks_;
};

}  // namespace

void stage_run(const Trace& program, const Platform& reality,
               const std::filesystem::path& directory, const Mishaps& mishaps) {
  Stopwatch watch{program.ranks(), mishaps};
  static_cast<void>(Scenario{program, reality}.replay({.observer = &watch, .pacer = &watch}));
  TraceWriter writer{directory, program.ranks()};
  for (const std::string& name : program.function_names()) {
    writer.function(name);
  }
  for (Rank rank = 0; rank < program.ranks(); ++rank) {
    Decoder steps = watch.steps_of(rank);
    writer.begin_rank(rank, Nanoseconds{steps.take()});
    for (const Note& note : mishaps.notes ? mishaps.notes(rank) : std::vector<Note>{}) {
      writer.note(note);
    }
    Cursor cursor{program, rank};
    while (const Call* call = cursor.next()) {
      const Nanoseconds compute{cursor.number() == 0 ? 0 : steps.take()};
      writer.append(*call, compute, Nanoseconds{steps.take()});
    }
  }
  writer.commit();
}

}  // namespace gapsim::test
