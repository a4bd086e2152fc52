#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

/// One step of one member's part in a collective.
struct Action {
  enum class Kind : std::uint8_t {
    send,     ///< A blocking send.
    isend,    ///< Completes at the next wait.
    irecv,    ///< Completes at the next wait.
    wait,     ///< For every isend and irecv so far.
    combine,  ///< Applies the reduction to `bytes`.
  };

  Kind kind = Kind::wait;
  std::int32_t peer = 0;  ///< A position in the communicator.
  Bytes bytes{};
};

/// What an algorithm describes its rounds to. A ring has as many rounds as members, so a member
/// holds only a window of them: the algorithm runs again for each window, and rounds outside it
/// are skipped unevaluated. A round may end with transfers pending; the last must not.
class Schedule {
 public:
  /// Appends to `actions` from round `first` on.
  Schedule(std::vector<Action>& actions, std::int64_t first) : actions_{actions}, next_{first} {}

  /// Declares `count` rounds; body(k) gives the actions of the k-th.
  template <class Body>
  void rounds(std::int64_t count, Body body) {
    const std::int64_t first = declared_;
    declared_ += std::max<std::int64_t>(count, 0);
    for (; next_ >= first && next_ < declared_ && actions_.size() < window; ++next_) {
      body(static_cast<int>(next_ - first));
    }
  }
  template <class Body>
  void round(Body body) {
    rounds(1, [&](int) { body(); });
  }

  // Only within a round.
  void send(int to, Bytes size) { add(Action::Kind::send, to, size); }
  void isend(int to, Bytes size) { add(Action::Kind::isend, to, size); }
  void irecv(int from, Bytes size) { add(Action::Kind::irecv, from, size); }
  void wait() { add(Action::Kind::wait, 0, 0_B); }
  void combine(Bytes size) { add(Action::Kind::combine, 0, size); }

  /// Where the next window starts.
  [[nodiscard]] std::int64_t next_round() const { return next_; }
  [[nodiscard]] bool finished() const { return next_ >= declared_; }

 private:
  static constexpr std::size_t window = 8;

  [[gnu::flatten]] void add(Action::Kind kind, int peer, Bytes size) {
    // Filled in place: a copy would stall on reading back what was just stored.
    Action& action = actions_.emplace_back();
    action.kind = kind;
    action.peer = peer;
    action.bytes = size;
  }

  std::vector<Action>& actions_;
  std::int64_t next_;
  std::int64_t declared_ = 0;
};

}  // namespace gapsim
