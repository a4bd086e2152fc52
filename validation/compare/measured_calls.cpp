#include "validation/compare/measured_calls.hpp"

#include <algorithm>
#include <utility>

namespace gapsim::validation {
namespace {

constexpr bool has_size(Operation operation) {
  return (operation >= Operation::send && operation <= Operation::probe) ||
         (operation >= Operation::barrier && operation <= Operation::get);
}

}  // namespace

MeasuredCalls::MeasuredCalls(const Trace& trace, Nanoseconds origin) : origin_{origin} {
  ranks_.reserve(trace.ranks());
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    ranks_.push_back({.cursor = {trace, rank}});
  }
}

const MeasuredCall& MeasuredCalls::advance(Rank rank) {
  Place& place = ranks_[rank];
  MeasuredCall& current = place.current;
  const bool first = current.call == nullptr;
  current.call = place.cursor.next();
  current.start = first ? Duration{} : Duration{place.cursor.start() - origin_};
  current.compute = current.start - current.end;
  current.end = place.cursor.end() - origin_;
  current.purpose = current.call->operation;
  current.size.reset();
  current.sends.clear();
  if (current.purpose == Operation::wait) {
    describe_wait(place);
  } else if (has_size(current.purpose) || current.call->request != blocking) {
    describe_start(place);
  }
  return current;
}

void MeasuredCalls::describe_wait(Place& place) {
  MeasuredCall& wait = place.current;
  for (const std::int64_t slot : wait.call->values) {
    if (slot >= std::ssize(place.requests)) {
      continue;
    }
    const auto [operation, transfer] = std::exchange(place.requests[slot], {});
    if (operation != Operation::local && wait.size < transfer.size) {
      wait.size = transfer.size;
      wait.purpose = operation;
    }
    if (transfer.peer >= 0) {
      wait.sends.push_back(transfer);
    }
  }
}

void MeasuredCalls::describe_start(Place& place) {
  const Call& call = *place.current.call;
  const bool both_ways = call.operation == Operation::sendrecv;
  const Sending sending{call.operation == Operation::send || both_ways ? call.peer : no_rank,
                        call.bytes};
  place.current.size = std::max(call.bytes, both_ways ? static_cast<Bytes>(call.values[2]) : 0_B);
  if (call.request != blocking) {
    place.requests.resize(std::max<std::size_t>(place.requests.size(), call.request + 1));
    place.requests[call.request] = {call.operation, sending};
  } else if (sending.peer >= 0) {
    place.current.sends.push_back(sending);
  }
}

}  // namespace gapsim::validation
