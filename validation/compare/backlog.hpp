#pragma once

#include "validation/compare/measures.hpp"

namespace gapsim::validation {

/// Follows a sender's lead over its receiver: the measured time from the start of each send to the
/// end of its receive. A burst is a series of messages, each sent before the last was received.
class Backlog {
 public:
  /// The part of a burst in which the lead grows.
  struct Climb {
    std::uint64_t messages = 0;
    Period period;  ///< From its first send to its last receive.
    Duration growth{};
    Duration longest_step{};
    Duration in_network{};  ///< How long the model has its last message under way.
  };

  struct Climbs {
    std::uint64_t count = 0;
    Duration growth{};  ///< Of all together.
    Climb highest;
    Period period;
  };

  void add(Duration sent, Duration received, Duration in_network) {
    if (sent >= last_received_) {
      end_burst(climbs_);
      messages_ = 0;
      first_lead_ = received - sent;
      climb_ = {.period = {sent, received}};
    }
    ++messages_;
    if (const Duration growth = received - sent - first_lead_; growth > climb_.growth) {
      climb_ = {messages_,
                {climb_.period.from, received},
                growth,
                std::max(climb_.longest_step, growth - climb_.growth),
                in_network};
    }
    last_received_ = received;
  }

  /// Those that are long and steady: no stall, and no handful of sends posted together.
  [[nodiscard]] Climbs climbs() const {
    Climbs all = climbs_;
    end_burst(all);
    return all;
  }

 private:
  static constexpr std::uint64_t fewest_messages = 16;

  void end_burst(Climbs& all) const {
    if (climb_.messages >= fewest_messages && 3 * climb_.longest_step < climb_.growth) {
      ++all.count;
      all.growth += climb_.growth;
      all.period.add(climb_.period);
      all.highest = climb_.growth > all.highest.growth ? climb_ : all.highest;
    }
  }

  Duration last_received_ = Duration::min();
  Duration first_lead_{};
  std::uint64_t messages_ = 0;
  Climb climb_;
  Climbs climbs_;
};

}  // namespace gapsim::validation
