#include "sim/analysis/wait_states.hpp"

#include <algorithm>
#include <utility>

namespace gapsim {

WaitSorter::WaitSorter(const Trace& trace)
    : trace_{trace},
      latest_(static_cast<std::size_t>(trace.ranks())),
      sums_(trace.function_names().size()) {}

void WaitSorter::on_call(const CallEvent& call) {
  const Partner partner = std::exchange(latest_[call.rank], {});
  if (call.waiting > Duration::zero()) {
    Sum& sum = sums_[call.call->function][static_cast<std::size_t>(partner.kind)];
    ++sum.calls;
    sum.seconds += to_seconds(call.waiting);
  }
}

void WaitSorter::on_completion(const CompletionEvent& completion) {
  const Message& message = *completion.message;
  const bool sends = completion.side == Request::Side::send;
  if ((sends && !needs_answer(message.protocol)) || message.envelope.tag <= task_tag(0)) {
    return;
  }
  Partner& latest = latest_[sends ? message.envelope.source : message.destination];
  // In an exchange with one late rank, its send and its receive are late together.
  const Duration ready = sends ? message.posted : message.sent;
  if (ready > latest.ready || (ready == latest.ready && !sends)) {
    const WaitKind direct = sends ? WaitKind::late_receiver : WaitKind::late_sender;
    latest = {ready, is_internal(message.envelope.tag) ? WaitKind::collective : direct};
  }
}

std::vector<WaitState> WaitSorter::wait_states() const {
  std::vector<WaitState> states;
  for (std::size_t function = 0; function < sums_.size(); ++function) {
    for (std::size_t kind = 0; kind < wait_kind_names.size(); ++kind) {
      if (const Sum& sum = sums_[function][kind]; sum.calls > 0) {
        states.push_back({static_cast<WaitKind>(kind), trace_.function_names()[function], sum.calls,
                          from_seconds(sum.seconds / trace_.ranks())});
      }
    }
  }
  std::ranges::stable_sort(states, std::greater{}, &WaitState::per_rank);
  return states;
}

}  // namespace gapsim
