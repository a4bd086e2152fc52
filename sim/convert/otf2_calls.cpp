#include "sim/convert/otf2_calls.hpp"

#include <utility>

#include "sim/trace/operation_names.hpp"

namespace gapsim::formats::otf2 {
namespace {

using Kind = Event::Kind;
using Form = FunctionKind::Form;
using Reach = FunctionKind::Reach;

template <class Item>
Item take_first(std::deque<Item>& queue) {
  const Item first = queue.front();
  queue.pop_front();
  return first;
}

}  // namespace

Import::Import(const std::filesystem::path& file, const Job& given)
    : job{given},
      anchor{file},
      archive{file},
      eztrace{archive.definitions().eztrace},
      writer{job.output, archive.ranks()},
      functions{writer, file.string()} {}

Survey& Import::survey() { return surveyed ? *surveyed : surveyed.emplace(anchor); }

Calls::Calls(Import& shared, Rank rank, MeasuredRank& out)
    : import_{shared},
      rank_{rank},
      out_{out},
      guesses_{shared.eztrace && !shared.survey().has_completions} {}

void Calls::add(const Function& function, Nanoseconds start, Nanoseconds end,
                std::span<const Event> events) {
  const FunctionKind& kind = function.kind;
  out_.begin_call(function, start, end);
  if (events.size() == 2 && events[0].kind == Kind::send && events[1].kind == Kind::receive) {
    out_.add(message(Operation::sendrecv, events[0]),
             {events[1].peer, events[1].tag, static_cast<std::int64_t>(events[1].sent)});
    return;
  }
  for (const Event& event : events) {
    take(event, kind);
  }
  if (guesses_ && kind.operation == Operation::wait) {
    guess_completions(kind, end);
  }
  if (!completed_.empty()) {
    out_.add_completion(std::exchange(completed_, {}));
  } else if (!out_.call_has_records()) {
    add_eventless(kind);
  }
}

void Calls::finish(const Function& finalize, Nanoseconds time) {
  while (guesses_ && claim_message(Nanoseconds::max())) {
  }
  if (!completed_.empty()) {
    out_.begin_call(finalize, time, time);
    out_.add({.operation = Operation::wait, .flags = Flag::continued}, completed_);
  }
  for (const auto& [request, pending] : pending_) {
    if (pending.record->call.operation == Operation::receive) {
      import_.job.remarks.count_call("the receive was never seen to complete, and moves nothing");
    }
  }
}

void Calls::take(const Event& event, const FunctionKind& kind) {
  switch (event.kind) {
    case Kind::send:
      out_.add(message(Operation::send, event, kind.flags));
      return;
    case Kind::receive:
      out_.add(message(Operation::receive, event));
      return;
    case Kind::isend:
      return guesses_
                 ? nameless_sends_.push_back(start(message(Operation::send, event, kind.flags)))
                 : keep(event.request, start(message(Operation::send, event, kind.flags)));
    case Kind::irecv:
      return guesses_ ? nameless_receives_.push_back(start({.operation = Operation::receive}))
                      : keep(event.request, start({.operation = Operation::receive}));
    case Kind::collective_start:
      return keep(event.request, start({.operation = Operation::unmodelled}));
    case Kind::collective_begin:
      // EZTrace begins a non-blocking collective in its call, and ends it in a wait.
      if (kind.form == Form::non_blocking) {
        nameless_collectives_.push_back(start({.operation = Operation::unmodelled}));
      }
      return;
    case Kind::collective_end:
      if (kind.operation != Operation::wait && kind.form != Form::non_blocking) {
        describe_collective(out_.add({}), event);
      } else if (!nameless_collectives_.empty()) {
        complete(take_first(nameless_collectives_), event);
      }
      return;
    default:
      if (const auto found = pending_.extract(event.request)) {
        complete(found.mapped(), event);
      }
  }
}

void Calls::add_eventless(const FunctionKind& kind) {
  const Operation operation = kind.operation;
  if (operation == Operation::poll || kind.form == Form::test) {
    return out_.add_poll();
  }
  if (operation == Operation::wait && eventless_requests_ == 0) {
    return out_.add_completion({});
  }
  // Score-P writes no event for a message to or from MPI_PROC_NULL.
  const bool to_nobody = operation >= Operation::send && operation <= Operation::sendrecv;
  if (operation == Operation::local || operation == Operation::release ||
      kind.form == Form::persistent || (to_nobody && !import_.eztrace)) {
    out_.add({});
    return;
  }
  if (kind.form == Form::non_blocking) {
    ++eventless_requests_;
  } else if (operation == Operation::wait) {
    eventless_requests_ = kind.reach == Reach::all ? 0 : eventless_requests_ - 1;
  }
  out_.add({.operation = Operation::unmodelled});
}

Call Calls::message(Operation operation, const Event& event, Flag flags) {
  import_.used_comms.insert(event.comm);
  return {.operation = operation,
          .flags = flags,
          .peer = event.peer,
          .tag = event.tag,
          .communicator = event.comm->id,
          .bytes = event.sent};
}

Calls::Pending Calls::start(const Call& call) {
  Record& record = out_.add(call);
  record.call.request = out_.new_request();
  // A send is held in case it is cancelled, which a tracer that names no completions cannot say.
  record.held = !guesses_ || call.operation != Operation::send;
  return {record.call.request, &record};
}

void Calls::keep(std::uint64_t request, const Pending& pending) {
  const Pending before = std::exchange(pending_[request], pending);
  if (before.record != nullptr) {
    before.record->held = false;
    out_.add_completion({before.slot}, Operation::release);
  }
}

void Calls::complete(const Pending& pending, const Event& event) {
  Call& call = pending.record->call;
  if (event.kind == Kind::cancelled) {
    call.flags = call.flags | Flag::cancelled;
  } else if (event.kind == Kind::receive_done && call.operation == Operation::receive) {
    const Call posted = std::exchange(call, message(Operation::receive, event, call.flags));
    call.function = posted.function;
    call.request = posted.request;
  } else if (event.kind == Kind::collective_end || event.kind == Kind::collective_done) {
    describe_collective(*pending.record, event);
  }
  pending.record->held = false;
  completed_.push_back(pending.slot);
}

void Calls::describe_collective(Record& record, const Event& event) {
  Call& call = record.call;
  call.operation = operation_of(event.collective);
  std::span<const Totals> all;
  if (has_uneven_blocks(call.operation) && event.comm->remote == nullptr) {
    all = import_.survey().totals.at(counter_.next(event));
  }
  if (event.comm->remote != nullptr || (is_rooted(call.operation) && event.peer == no_rank)) {
    call.operation = Operation::unmodelled;
  }
  if (!is_collective(call.operation)) {
    return;
  }
  import_.used_comms.insert(event.comm);
  call.communicator = event.comm->id;
  call.peer = is_rooted(call.operation) ? event.peer : no_rank;
  record.values = set_sizes(call, event, rank_, all, import_.eztrace);
  if (call.operation == Operation::alltoallv) {
    import_.job.remarks.count_call(
        "OTF2 holds only each rank's totals of an uneven all-to-all; they are spread in "
        "proportion");
  }
}

void Calls::guess_completions(const FunctionKind& kind, Nanoseconds end) {
  const bool all = kind.reach == Reach::all;
  while ((all || completed_.empty()) && claim_message(end)) {
  }
  while ((all || completed_.empty()) && !nameless_sends_.empty() && kind.form != Form::test) {
    completed_.push_back(take_first(nameless_sends_).slot);
  }
  if (!completed_.empty()) {
    import_.job.remarks.count_call(
        "EZTrace does not say what a wait or test completed, nor what MPI_Irecv received; the "
        "oldest receives take the messages that had been sent by then");
  }
}

bool Calls::claim_message(Nanoseconds end) {
  std::deque<Survey::Message>& unclaimed = import_.survey().unclaimed[rank_];
  if (nameless_receives_.empty() || unclaimed.empty() || unclaimed.front().sent > end) {
    return false;
  }
  const Survey::Message first = take_first(unclaimed);
  complete(take_first(nameless_receives_),
           {.kind = Kind::receive_done,
            .comm = &import_.archive.definitions().comms.at(first.comm),
            .peer = first.source,
            .tag = first.tag,
            .sent = first.size});
  return true;
}

}  // namespace gapsim::formats::otf2
