#include "validation/compare/anchored_replay.hpp"

#include <algorithm>
#include <utility>

namespace gapsim::validation {
namespace {

/// The measured starts of a rank's sends that have not been received yet.
class OpenSends {
 public:
  void add(CallNumber call, Duration start) { sends_.push_back({call, start}); }

  std::optional<Duration> take(CallNumber call) {
    const auto found = std::ranges::lower_bound(sends_, call, {}, &Send::call);
    if (found == sends_.end() || found->call != call || found->start == never) {
      return std::nullopt;
    }
    const Duration start = std::exchange(found->start, never);
    if (2 * ++taken_ > sends_.size()) {
      std::erase_if(sends_, [](const Send& send) { return send.start == never; });
      taken_ = 0;
    }
    return start;
  }

 private:
  struct Send {
    CallNumber call;
    Duration start;
  };
  std::vector<Send> sends_;
  std::size_t taken_ = 0;
};

constexpr bool ends_polling(Operation operation) {
  return operation == Operation::poll || operation == Operation::wait ||
         operation == Operation::probe;
}

/// A replay cannot be set back, so where the model is slower than reality a rank runs late until
/// its computations have absorbed the lag. Calls are therefore judged by how long they last once
/// they and their senders have started, each on its own time line.
class Anchor final : public Pacer, public Observer {
 public:
  /// Thrown to end the replay once every rank is past the time of interest.
  struct Enough {};

  Anchor(const Trace& trace, const AnchorOptions& options, Judge& judge)
      : trace_{trace},
        measured_{trace, options.origin},
        ranks_(trace.ranks()),
        ranks_left_{trace.ranks()},
        until_{options.until},
        judge_{judge} {}

  Duration compute_time(Rank rank, CallNumber record, Duration start, Duration /*usual*/) override {
    const MeasuredCall& next = measured_.advance(rank);
    const Operation operation = next.call->operation;
    State& state = ranks_[rank];
    state.spun = ends_polling(operation) ? state.spun : Duration{};
    state.measured_ready = next.start - state.spun;
    state.modelled_ready = std::max(start, state.measured_ready);
    if ((operation == Operation::send || operation == Operation::sendrecv) &&
        next.call->peer >= 0) {
      state.sends.add(record, next.start);
    }
    return state.modelled_ready - start;
  }

  void on_message(const MessageEvent& message) override {
    State& receiver = ranks_[message.destination];
    const std::optional<Duration> sent =
        is_internal(message.envelope.tag)
            ? std::nullopt
            : ranks_[message.envelope.source].sends.take(message.send_call);
    if (sent) {
      receiver.measured_ready = std::max(receiver.measured_ready, *sent);
      receiver.modelled_ready = std::max(receiver.modelled_ready, message.sent);
    }
    judge_.on_message(message, sent.value_or(message.sent), measured_[message.destination]);
  }

  void on_call(const CallEvent& event) override {
    const MeasuredCall& call = measured_[event.rank];
    State& state = ranks_[event.rank];
    Duration excess = (call.end - state.measured_ready) - (event.end - state.modelled_ready);
    if (call.call->operation == Operation::poll) {
      state.spun += call.end - call.start;
      excess = {};
    } else {
      state.spun = {};
    }
    if (call.end <= until_) {
      judge_.on_call(event.rank, call, excess);
    }
    if (until_ != never && !state.past &&
        (call.end > until_ || event.number + 1 == trace_.extent(event.rank).records)) {
      state.past = true;
      if (--ranks_left_ == 0) {
        throw Enough{};
      }
    }
  }

 private:
  struct State {
    Duration measured_ready{};
    Duration modelled_ready{};
    /// Time in failed polls, which belongs to the wait or probe that ends them.
    Duration spun{};
    OpenSends sends;
    bool past = false;
  };

  const Trace& trace_;
  MeasuredCalls measured_;
  std::vector<State> ranks_;
  Rank ranks_left_;
  Duration until_;
  Judge& judge_;
};

}  // namespace

void replay_anchored(const Scenario& scenario, const AnchorOptions& options, Judge& judge) {
  Anchor anchor{*scenario.trace, options, judge};
  try {
    static_cast<void>(scenario.replay({.network = options.network,
                                       .observer = &anchor,
                                       .pacer = &anchor,
                                       .progress = options.progress}));
  } catch (const Anchor::Enough&) {
    return;
  }
}

}  // namespace gapsim::validation
