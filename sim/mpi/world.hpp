#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sim/mpi/observer.hpp"
#include "sim/mpi/process.hpp"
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

/// Calls of one function that the replay does not derive from the platform.
struct Tally {
  std::uint64_t calls = 0;
  std::chrono::duration<double> time{};  ///< As recorded, over all ranks.

  void add(const Call& call) {
    ++calls;
    time += Nanoseconds{call.values[0]};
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

/// The state of a replay. The other files of this folder are the rules that change it.
struct World {
  World(const Trace& replayed, const Platform& machine, std::span<const NodeId> node_of_rank,
        NetworkModel model);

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
  [[nodiscard]] bool shares_links(const Process& from, const Process& to) const {
    return network && (from.node != to.node || platform.memory_rate.picoseconds > 0);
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

  std::vector<Process> processes;
  Pool<Message> messages;
  SideTable<HeldSend> held;
  Agenda agenda;
  Ordering ordering;
  bool posting_costs;  ///< Whether starting a receive takes any time.
  Observer* observer = nullptr;
  Pacer* pacer = nullptr;
  std::optional<SharedNetwork> network;  ///< Absent for `loggp`.
  Paths paths;
  const Trace& trace;
  const Platform& platform;

  Pool<Task> tasks;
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
