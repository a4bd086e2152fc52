#pragma once

#include <deque>
#include <tuple>

#include "sim/convert/otf2_collectives.hpp"

namespace gapsim::formats::otf2 {

/// Numbers a rank's collectives as all members of their communicator do.
class CollectiveCounter {
 public:
  using Key = std::tuple<CommunicatorId, OTF2_CollectiveOp, std::uint64_t>;

  Key next(const Event& event) {
    return {event.comm->id, event.collective, counts_[{event.comm->id, event.collective}]++};
  }

 private:
  std::map<std::pair<CommunicatorId, OTF2_CollectiveOp>, std::uint64_t> counts_;
};

/// What one rank's events leave out, and a reading of all ranks supplies.
struct Survey {
  struct Message {
    Nanoseconds sent{};  ///< On the receiver's clock.
    OTF2_CommRef comm = 0;
    Rank source = 0;
    std::int32_t tag = 0;
    Bytes size{};
  };

  explicit Survey(const std::filesystem::path& anchor);

  /// Of each collective with uneven blocks, by member.
  std::map<CollectiveCounter::Key, std::vector<Totals>> totals;

  // EZTrace 2.0 neither aligns the ranks' clocks nor says what a wait completed.
  bool has_completions = false;
  /// What makes all ranks leave their first synchronising collective together. May be empty.
  std::vector<Nanoseconds> clock_offsets;
  /// For each rank, the messages that no event receives, in the order in which they were sent.
  std::vector<std::deque<Message>> unclaimed;
};

}  // namespace gapsim::formats::otf2
