#pragma once

#include <array>
#include <vector>

#include "sim/mpi/agenda.hpp"
#include "sim/mpi/collectives/collective.hpp"
#include "sim/mpi/mailbox.hpp"
#include "sim/network/interface.hpp"
#include "sim/platform/topology.hpp"
#include "sim/trace/cursor.hpp"

namespace gapsim {

/// Requests that are waited for together.
struct Waiter {
  std::uint32_t unknown = 0;  ///< How many have no completion time yet.
  std::vector<Request> requests;
};

/// Where a rank goes on once its wait, if any, has ended.
enum class Stage : std::uint8_t { start_call, unfold, end_probe, end_call, finished };

/// A rank's interface to one transport.
struct Port {
  Interface interface;
  Duration eager_backlog{};  ///< When the eager sends so far will have left; this holds the CPU.
};

/// The whole state of a replayed rank. Its first cache line is all that a sender reads or writes,
/// and a common call needs only the first `busy_bytes`.
struct alignas(64) Process {
  static constexpr std::size_t busy_bytes = 256;

  Process(const Trace& trace, Rank own_rank) : rank{own_rank}, cursor{trace, own_rank} {}

  Mailbox mailbox;
  Rank rank;
  Stage stage = Stage::end_call;
  bool in_wait = false;    ///< Inside MPI, where it makes progress.
  bool is_ready = false;   ///< In the agenda's queue, or running.
  bool wildcards = false;  ///< Matches through a WildcardMailbox.
  Waiter waiter;

  Duration clock{};
  const Call* call = nullptr;
  double picoseconds_per_work = 0;
  Duration computing{};
  Duration waiting{};
  Duration wait_start{};
  Duration last_progress{};  ///< The end of its latest wait.
  NodeId node = 0;
  /// Handshakes, and receives that may become one, that can still ask for this rank's attention.
  std::uint32_t open_handshakes = 0;
  std::int32_t sends_left = 0;  ///< Before it lets the replay catch up.
  bool muted = false;           ///< Outside the phase that is simulated, where nothing takes time.
  bool has_postponed = false;   ///< Steps wait for it to enter MPI.

  std::array<Port, 2> ports;  ///< Between nodes, and within its node.
  std::vector<Request> slots;
  Cursor cursor;

  PoolId task = no_id;  ///< Its blocking collective.
  MessageId probed = no_id;
  Duration alarm = never;  ///< Its pending Step::Kind::resume.
  Duration idle{};         ///< In file accesses and sleeps.
};

/// One member's part in a collective under way.
struct Task {
  Rank rank = 0;
  Envelope envelope;
  std::vector<Action> actions;  ///< Their peers are ranks.
  std::size_t next_action = 0;
  std::vector<Request> started;  ///< Since its last wait.

  Unfold unfold = nullptr;  ///< Null once the last window is in `actions`.
  Collective collective;
  Membership membership;
  std::int64_t next_round = 0;

  // A non-blocking collective outlives its call, and waits on its own.
  std::vector<std::int64_t> values;
  Waiter waiter;
  Duration clock{};
  MessageId completion = no_id;
};

}  // namespace gapsim
