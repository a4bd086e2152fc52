#include "sim/convert/lowering.hpp"

#include <utility>

#include "sim/mpi/collectives/recorded_call.hpp"
#include "sim/mpi/collectives/selection.hpp"
#include "sim/trace/cursor.hpp"

namespace gapsim::formats {
namespace {

/// Tags from here up keep communicators and collectives apart. The world's lower tags stay.
constexpr std::int32_t first_own_tag = 1 << 30;
/// As many non-blocking collectives may overlap on a communicator before their tags repeat.
constexpr std::int64_t background_tags = 1024;
/// Below any tag of a program.
constexpr std::int64_t collective_tag = any_tag - 1;

}  // namespace

Lowering::Lowering(const Trace& trace, const Job& job, MessageFormat& format)
    : trace_{trace},
      job_{job},
      format_{format},
      rules_{job.options.platform != nullptr ? job.options.platform->collectives
                                             : CollectiveRules{}} {
  for (const auto& [key, value] : trace.properties()) {
    if (std::string choice = follow_recorded_choice(rules_, key, value); !choice.empty()) {
      job.remarks.say(std::move(choice));
    }
  }
  if (trace.measured()) {
    job.remarks.say("the format has no place for hosts, or for how long calls took");
  }
  if (!trace.complete()) {
    job.remarks.say("the trace is incomplete, so its replay may never end");
  }
}

void Lowering::write_rank(Rank rank) {
  rank_ = rank;
  background_collectives_.clear();
  Cursor cursor{trace_, rank};
  Nanoseconds computed{};
  while (const Call* call = cursor.next()) {
    computed += cursor.compute();
    const bool writes = call->operation == Operation::delay || call->operation >= Operation::send;
    if ((writes && computed > 0ns) || computed > max_interval) {
      format_.compute(std::exchange(computed, {}));
    }
    write(*call);
  }
  if (computed > 0ns) {
    format_.compute(computed);
  }
  job_.report_rank_done(rank, trace_.ranks());
}

void Lowering::write(const Call& call) {
  Remarks& remarks = job_.remarks;
  if (has(call.flags, Flag::cancelled)) {
    return remarks.count_call("cancelled sends and receives are left out");
  }
  if (has(call.flags, Flag::synchronous | Flag::buffered)) {
    remarks.count_call("synchronous and buffered sends become standard ones");
  }
  switch (call.operation) {
    case Operation::local:
    case Operation::tracer:
    case Operation::release:
      return;
    case Operation::unmodelled:
      return remarks.count_call("calls that gapsim does not model are left out");
    case Operation::phase:
      return remarks.count_call("the marks of phases are left out");
    case Operation::poll:
      return remarks.count_call("runs of tests and probes that found nothing are left out");
    case Operation::delay:
      return format_.sleep(Nanoseconds{call.values[0]});
    case Operation::probe:
      if (call.request == blocking) {
        return remarks.count_call("probes are left out; the receives after them wait instead");
      }
      [[fallthrough]];
    case Operation::send:
    case Operation::receive:
      return message(
          {call.operation == Operation::send, call.peer, call.tag, call.bytes, call.request},
          call.communicator);
    case Operation::sendrecv:
      return sendrecv(call);
    case Operation::wait:
      return format_.wait(call.values);
    default:
      if (is_collective(call.operation)) {
        return collective(call);
      }
      remarks.count_call(is_one_sided(call.operation) ? "one-sided communication is left out"
                                                      : "file access is left out");
  }
}

void Lowering::message(Transfer transfer, CommunicatorId communicator) {
  if (transfer.peer == no_rank) {
    return;
  }
  if (transfer.tag == any_tag) {
    job_.remarks.count_call(
        "receives of any tag may now match messages of other communicators, or of collectives");
  } else {
    transfer.tag = tag_for(communicator, transfer.tag);
  }
  format_.transfer(transfer);
}

void Lowering::sendrecv(const Call& call) {
  message({false, static_cast<Rank>(call.values[0]), static_cast<std::int32_t>(call.values[1]),
           static_cast<Bytes>(call.values[2]), own_request()},
          call.communicator);
  message({true, call.peer, call.tag, call.bytes, own_request()}, call.communicator);
  wait_for_started();
}

void Lowering::collective(const Call& call) {
  const bool immediate = is_immediate(trace_, call);
  const bool of_all =
      call.communicator == CommunicatorId::world && trace_.launched_ranks() == trace_.ranks();
  if (of_all && call.operation <= Operation::exscan && !immediate && format_.collective(call)) {
    return;
  }
  job_.remarks.count_call("collectives become their messages, without any reduction's arithmetic");
  const std::int64_t turn =
      immediate ? 1 + background_collectives_[call.communicator]++ % background_tags : 0;
  const std::int32_t tag = tag_for(call.communicator, collective_tag - turn);
  if (call.request == blocking) {
    return unfold(call, tag);
  }
  format_.begin_background();
  unfold(call, tag);
  format_.end_background(call.request);
}

void Lowering::unfold(const Call& call, std::int32_t tag) {
  if (call.operation == Operation::neighbor_exchange) {
    return exchange_with_neighbors(call.values, tag);
  }
  const Membership view = trace_.communicators().seen_by(rank_, call.communicator);
  const Collective collective = collective_of(trace_, call, view, rules_);
  const Unfold algorithm = select_algorithm(rules_, collective);
  std::int64_t round = 0;
  for (bool finished = false; !finished;) {
    actions_.clear();
    Schedule schedule{actions_, round};
    algorithm(collective, schedule);
    for (const Action& action : actions_) {
      if (action.kind == Action::Kind::wait) {
        wait_for_started();
      } else if (action.kind != Action::Kind::combine) {
        format_.transfer({action.kind != Action::Kind::irecv, view.rank_at(action.peer), tag,
                          action.bytes,
                          action.kind == Action::Kind::send ? blocking : own_request()});
      }
    }
    round = schedule.next_round();
    finished = schedule.finished();
  }
}

void Lowering::exchange_with_neighbors(std::span<const std::int64_t> values, std::int32_t tag) {
  const auto sources = static_cast<std::size_t>(1 + 2 * values[0]);
  for (const std::int64_t source : values.subspan(sources)) {
    if (source != no_rank) {
      format_.transfer({false, static_cast<Rank>(source), tag, max_message_size, own_request()});
    }
  }
  for (std::size_t at = 1; at < sources; at += 2) {
    if (values[at] != no_rank) {
      format_.transfer({true, static_cast<Rank>(values[at]), tag,
                        static_cast<Bytes>(values[at + 1]), own_request()});
    }
  }
  wait_for_started();
}

RequestSlot Lowering::own_request() {
  return static_cast<RequestSlot>(
      started_.emplace_back(max_request_slot + 1 + std::ssize(started_)));
}

void Lowering::wait_for_started() {
  format_.wait(started_);
  started_.clear();
}

std::int32_t Lowering::tag_for(CommunicatorId communicator, std::int64_t tag) {
  if (communicator == CommunicatorId::world && tag >= 0 && tag < first_own_tag) {
    return static_cast<std::int32_t>(tag);
  }
  const auto next = static_cast<std::int32_t>(first_own_tag + own_tags_.size());
  return own_tags_.try_emplace({communicator, tag}, next).first->second;
}

}  // namespace gapsim::formats
