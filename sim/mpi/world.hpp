#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sim/mpi/observer.hpp"
#include "sim/mpi/process.hpp"
#include "sim/mpi/wildcard_mailbox.hpp"
#include "sim/network/fair_share.hpp"
#include "sim/network/shared_network.hpp"

namespace gapsim {

/// How far ranks must keep to the order of time, given what the trace and the platform can do.
struct Ordering {
  /// A step or a wildcard can involve any rank at any time, not only one with open handshakes.
  bool always = false;
  /// Steps can use a rank's interface while it computes, so it must not send ahead of time.
  bool before_calls = false;
  /// What a new receive does depends on the requests that the rank saw in its last wait.
  bool before_receives = false;
  /// A receive above this size may be matched by a handshake.
  std::int64_t quiet_size = 0;
  /// For non-blocking collectives.
  ProgressRule progress = ProgressRule::background;
};

Ordering ordering_for(const Trace& trace, const Platform& platform,
                      std::span<const NodeId> node_of_rank);

/// Calls of one function that the replay does not derive from the platform.
struct Tally {
  std::uint64_t calls = 0;
  /// As recorded, over all ranks. Whole numbers, so that the order of adding them does not show.
  long double nanoseconds = 0;

  void add(const Call& call) {
    ++calls;
    nanoseconds += static_cast<long double>(call.values[0]);
  }
  void add(const Tally& more) {
    calls += more.calls;
    nanoseconds += more.nanoseconds;
  }
};

/// What only an observer needs to know about a message.
struct MessageHistory {
  Bytes size{};
  CallNumber send_call = 0;
  CallNumber receive_call = 0;
  Duration data_ready{};
  Duration alone_departure = never;
  Duration contention{};
};

/// What only an observer needs to know about a rank: its totals at the end of its last call.
struct ProcessHistory {
  Duration clock{};
  Duration computing{};
  Duration waiting{};
};

/// The ranks that one thread replays: all of them, or every other stripe.
class Share {
 public:
  Share() = default;
  Share(Rank ranks, unsigned side)
      : scale_{(stripes << 32U) / static_cast<std::uint64_t>(ranks)}, side_{side} {}

  [[nodiscard]] bool is_all() const { return scale_ == 0; }
  [[nodiscard]] bool holds(Rank rank) const {
    return (static_cast<std::uint64_t>(rank) * scale_ >> 32U) % 2 == side_;
  }

 private:
  /// Enough that a wave across a grid keeps both threads busy; few enough that most neighbours
  /// share one.
  static constexpr std::uint64_t stripes = 8;

  std::uint64_t scale_ = 0;
  unsigned side_ = 0;
};

/// A thread that has only a share of the ranks has met something that needs the order of time.
struct NeedsAllRanks : std::exception {};

/// Every rank, at its start.
std::vector<Process> start_processes(const Trace& trace, const Platform& platform,
                                     std::span<const NodeId> node_of_rank);

/// The state of a replay. The other files of this folder are the rules that change it.
struct World {
  World(const Trace& replayed, const Platform& machine, std::span<const NodeId> placement,
        NetworkModel model, std::span<Process> all_ranks, Share own = {});

  Waiter& waiter(WaiterId id) {
    return id < first_task_waiter ? processes[id].waiter : tasks[id - first_task_waiter].waiter;
  }

  /// Held once for its receive, and once until its protocol has run.
  MessageId new_message(const Envelope& envelope, Rank destination) {
    const MessageId id = messages.acquire();
    // Built in place: a copy would stall on reading back what was just stored.
    Message& message = *new (&messages[id]) Message;
    message.envelope = envelope;
    message.destination = destination;
    message.holders = 2;
    return id;
  }
  /// A request that stands for no message, and is held once until someone completes it.
  Request new_completion(Rank rank) {
    const MessageId id = new_message({}, rank);
    held[id] = {};
    return {id, Request::Side::send};
  }
  [[nodiscard]] Duration completion(Request request) const {
    const Message& message = messages[request.message()];
    if (request.side() == Request::Side::receive) [[likely]] {
      return message.arrival;
    }
    if (request.side() == Request::Side::send) {
      return held[request.message()].done;
    }
    return needs_answer(message.protocol) ? held[request.message()].announced : message.arrival;
  }
  /// Gives up one hold on a message.
  void drop(MessageId id) {
    if (--messages[id].holders == 0) {
      messages.release(id);
    }
  }

  void make_ready(Process& process) {
    if (!process.is_ready) {
      process.is_ready = true;
      agenda.push_ready(process.rank);
    }
  }

  /// Whether other traffic can delay a transfer between these two.
  [[nodiscard]] bool shares_links(NodeId from, NodeId to) const {
    return network && (from != to || platform.memory_rate.picoseconds > 0);
  }

  [[nodiscard]] bool keeps_order(const Process& process) const {
    return process.open_handshakes != 0 || ordering.always;
  }
  /// Whether everything before `time` has been replayed. If not, the rank resumes once it has.
  bool caught_up(Process& process, Duration time) {
    if (time < agenda.now() || (time == agenda.now() && !agenda.has_step_due())) {
      return true;
    }
    if (process.alarm != time) {
      process.alarm = time;
      agenda.schedule(time, {Step::Kind::resume, static_cast<PoolId>(process.rank)});
    }
    return false;
  }

  /// Whether senders have run so far ahead that they should let the replay catch up.
  [[nodiscard]] bool is_piling_up() const {
    return messages.in_use() + outbox.size() > 1024 + 8 * processes.size();
  }

  std::span<Process> processes;  ///< Those outside its share are another thread's.
  std::span<const NodeId> node_of_rank;
  Share share;
  std::vector<Parcel> outbox;  ///< For ranks outside its share.
  Pool<Message> messages;
  SideTable<HeldSend> held;
  Agenda agenda;
  Ordering ordering;
  bool posting_costs;  ///< Whether starting a receive takes any time.
  /// Nothing watches, steers or mutes the ranks, and every receive names its match.
  bool is_plain = false;
  Observer* observer = nullptr;
  Pacer* pacer = nullptr;
  std::optional<SharedNetwork> network;  ///< Absent for `loggp`.
  Paths paths;
  const Trace& trace;
  const Platform& platform;

  Pool<Task> tasks;
  SideTable<std::vector<Step>> postponed;  ///< By rank.
  std::unordered_map<Rank, WildcardMailbox> wildcard_mailboxes;
  /// By rank and communicator.
  std::map<std::pair<Rank, CommunicatorId>, std::uint32_t> started_collectives;
  /// By origin, window and target.
  std::map<std::tuple<Rank, CommunicatorId, Rank>, std::vector<Request>> window_transfers;
  FairShare storage;
  Duration storage_alarm = never;

  std::optional<std::int32_t> only_phase;
  bool met_phase = false;
  /// By function.
  std::map<std::uint16_t, Tally> unmodelled;
  std::map<std::uint16_t, Tally> as_recorded;

  SideTable<MessageHistory> message_histories;
  std::vector<ProcessHistory> process_histories;
};

}  // namespace gapsim
