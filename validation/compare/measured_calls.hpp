#pragma once

#include <optional>
#include <vector>

#include "sim/trace/measured_cursor.hpp"

namespace gapsim::validation {

/// A send, by its destination.
struct Sending {
  Rank peer = no_rank;
  Bytes size{};
};

/// A record as it really ran, timed from the start of the run. The first, MPI_Init, lasts from then
/// until the rank left it.
struct MeasuredCall {
  const Call* call = nullptr;
  Duration compute{};  ///< Just before `start`.
  Duration start{};
  Duration end{};
  Operation purpose = Operation::local;  ///< For a wait, that of its largest request.
  std::optional<Bytes> size;             ///< Of its largest message or block, if it moves any.
  std::vector<Sending> sends;            ///< The program's own sends that it completes.
};

/// Every rank's place in the real run, to be advanced in step with a replay.
class MeasuredCalls {
 public:
  MeasuredCalls(const Trace& trace, Nanoseconds origin);

  /// Moves on to a rank's next record, which must exist.
  const MeasuredCall& advance(Rank rank);
  [[nodiscard]] const MeasuredCall& operator[](Rank rank) const { return ranks_[rank].current; }

 private:
  struct Pending {
    Operation operation = Operation::local;
    Sending transfer;
  };
  struct Place {
    MeasuredCall current;
    MeasuredCursor cursor;
    std::vector<Pending> requests;
  };

  static void describe_wait(Place& place);
  static void describe_start(Place& place);

  Nanoseconds origin_;
  std::vector<Place> ranks_;
};

}  // namespace gapsim::validation
