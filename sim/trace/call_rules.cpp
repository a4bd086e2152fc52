#include "sim/trace/call_rules.hpp"

#include <algorithm>

namespace gapsim {
namespace {

using Values = std::span<const std::int64_t>;

constexpr auto largest_size = static_cast<std::int64_t>(count(max_message_size));

bool within(Values values, std::int64_t lowest, std::int64_t highest) {
  return std::ranges::all_of(
      values, [&](std::int64_t value) { return value >= lowest && value <= highest; });
}

bool are_sizes(Values values, std::int64_t length) {
  return std::ssize(values) == length && within(values, 0, largest_size);
}

bool is_neighborhood(Values values, Rank last) {
  if (values.empty() || values[0] < 0 || values[0] > (std::ssize(values) - 1) / 2) {
    return false;
  }
  const auto sources = static_cast<std::size_t>(1 + 2 * values[0]);
  for (std::size_t at = 1; at < sources; at += 2) {
    if (!within(values.subspan(at, 1), no_rank, last) || !are_sizes(values.subspan(at + 1, 1), 1)) {
      return false;
    }
  }
  return within(values.subspan(sources), no_rank, last);
}

bool has_sound_values(const Call& call, Rank rank, Rank last, const Membership& view) {
  const std::int64_t others = view.remote == nullptr ? view.size() : view.remote_size();
  const Values values = call.values;
  switch (call.operation) {
    case Operation::unmodelled:
    case Operation::delay:
    case Operation::poll:
    case Operation::file_read:
    case Operation::file_write:
    case Operation::file_control:
      return values.size() == 1 && within(values, 0, max_interval.count());
    case Operation::sendrecv:
      return values.size() == 3 && within(values.first(1), any_rank, last) &&
             within(values.subspan(1, 1), any_tag, INT32_MAX) && are_sizes(values.last(1), 1);
    case Operation::wait:
    case Operation::release:
      return within(values, 1, max_request_slot);
    case Operation::gatherv:
    case Operation::scatterv:
      return call.peer != rank || are_sizes(values, others);
    case Operation::allgatherv:
      return are_sizes(values, others);
    case Operation::alltoallv:
      return are_sizes(values, 2 * others);
    case Operation::reduce_scatter:
      return are_sizes(values, view.size());
    case Operation::neighbor_exchange:
      return is_neighborhood(values, last);
    case Operation::get:
      return values.empty() || are_sizes(values, 1);
    default:
      return !is_one_sided(call.operation) || within(values, 0, last);
  }
}

bool has_sound_peer(const Call& call, Rank last, const Membership& view) {
  if (call.peer < any_rank || call.peer > last) {
    return false;
  }
  switch (call.operation) {
    case Operation::send:
    case Operation::sendrecv:
    case Operation::put:
    case Operation::get:
      return call.peer != any_rank && (call.tag >= 0 || call.peer == no_rank);
    case Operation::receive:
    case Operation::probe:
      return call.tag >= any_tag;
    case Operation::bcast:
    case Operation::gather:
    case Operation::gatherv:
    case Operation::scatter:
    case Operation::scatterv:
    case Operation::reduce:
      return call.peer == no_rank ? view.remote != nullptr : view.position_of(call.peer) >= 0;
    default:
      return true;
  }
}

}  // namespace

const char* fault_in(const Call& call, Rank rank, const Trace& trace) {
  if (call.operation > last_operation || call.function >= trace.function_names().size()) {
    return "is of an unknown kind";
  }
  if (call.bytes > max_message_size || call.element_size > count(max_message_size) ||
      call.request > max_request_slot) {
    return "has a size or a request beyond the limits of the format";
  }
  const Membership view = call.operation >= Operation::barrier
                              ? trace.communicators().seen_by(rank, call.communicator)
                              : Membership{};
  if (view.position < 0) {
    return "uses a communicator that it is not in";
  }
  if (!has_sound_peer(call, trace.ranks() - 1, view)) {
    return "has an impossible peer or tag";
  }
  return has_sound_values(call, rank, trace.ranks() - 1, view) ? nullptr
                                                               : "has impossible arguments";
}

}  // namespace gapsim
