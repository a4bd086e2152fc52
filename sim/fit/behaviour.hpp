#pragma once

#include <cstdint>
#include <optional>

#include "sim/fit/timings.hpp"

namespace gapsim::fit {

/// Where one protocol gives way to another: above `passed`, and at `refused` at the latest.
struct Switch {
  std::int64_t passed = 0;
  std::int64_t refused = 0;
  bool probed = true;  ///< Or else inferred from a jump in the time of a send.

  [[nodiscard]] bool is_exact() const { return refused == passed + 1; }
};

/// A long train of blocking sends, seen from both ends.
struct Flood {
  double bytes = 0;        ///< Of one message.
  double early_pace = 0;   ///< The sender's time per message, before anything holds it back.
  double pace = 0;         ///< The receiver's.
  double lead = 0;         ///< Messages under way in the end.
  bool held_back = false;  ///< Whether the lead had stopped growing by then.
};

/// How long several large messages at once took, against one alone.
struct Sharing {
  int messages = 0;
  double slowdown = 1;

  [[nodiscard]] bool is_contended() const { return slowdown > 1.25; }
};

/// What the experiments saw, before any fit. What was not measured is absent.
struct Behaviour {
  std::optional<Switch> eager;
  std::optional<Switch> inlined;
  std::optional<bool> moves_while_sender_sleeps;
  std::optional<bool> moves_while_receiver_sleeps;
  std::optional<Flood> flood;
  std::optional<Sharing> fan_out;
  std::optional<Sharing> fan_out_first;
  std::optional<Sharing> fan_in;
  std::optional<Sharing> exchange;
  std::optional<Sharing> pairs;
  std::optional<Sharing> shared_interface;
  Point lone;  ///< The size and time of the message that these are measured against.
};

Behaviour observe(const Timings& timings);

}  // namespace gapsim::fit
