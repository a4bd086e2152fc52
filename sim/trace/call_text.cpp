#include "sim/trace/call_text.hpp"

#include <fmt/format.h>

#include <array>

#include "sim/trace/operation_names.hpp"

namespace gapsim {
namespace {

std::string rank_text(std::int64_t rank) {
  if (rank >= 0) {
    return std::to_string(rank);
  }
  return rank == any_rank ? "any" : "null";
}

std::string message_text(const char* direction, std::int64_t peer, std::int64_t tag, Bytes size) {
  return fmt::format(" {}={} tag={} bytes={}", direction, rank_text(peer),
                     tag == any_tag ? "any" : std::to_string(tag),
                     size == max_message_size ? "any" : std::to_string(count(size)));
}

std::string list_text(const char* name, std::span<const std::int64_t> values) {
  return values.empty() ? "" : fmt::format(" {}={}", name, fmt::join(values, ","));
}

std::string size_text(Bytes size) {
  return size == 0_B ? "" : fmt::format(" bytes={}", count(size));
}

std::string neighbors_text(std::span<const std::int64_t> values) {
  std::string text;
  const auto sources = static_cast<std::size_t>(1 + 2 * values[0]);
  for (std::size_t at = 1; at < sources; at += 2) {
    text += fmt::format("{}{}:{}", at == 1 ? " to=" : ",", rank_text(values[at]), values[at + 1]);
  }
  return text + list_text("from", values.subspan(sources));
}

std::string bulk_text(const Call& call) {
  if (is_collective(call.operation)) {
    return (is_rooted(call.operation) ? " root=" + rank_text(call.peer) : "") +
           size_text(call.bytes) + list_text("blocks", call.values);
  }
  if (is_one_sided(call.operation)) {
    return fmt::format(" {}{}{}{}", operation_name(call.operation),
                       call.peer == no_rank ? "" : " target=" + rank_text(call.peer),
                       size_text(call.bytes),
                       list_text(call.operation == Operation::get ? "sent" : "ranks", call.values));
  }
  return fmt::format(" {}{}{}", operation_name(call.operation), size_text(call.bytes),
                     list_text("ns", call.values));
}

std::string operation_text(const Call& call) {
  switch (call.operation) {
    case Operation::local:
      return "";
    case Operation::phase:
      return fmt::format(" phase={}", call.tag);
    case Operation::poll:
      return list_text("polls", call.values);
    case Operation::send:
      return message_text("to", call.peer, call.tag, call.bytes);
    case Operation::receive:
    case Operation::probe:
      return message_text("from", call.peer, call.tag, call.bytes);
    case Operation::sendrecv:
      return message_text("to", call.peer, call.tag, call.bytes) +
             message_text("from", call.values[0], call.values[1],
                          static_cast<Bytes>(call.values[2]));
    case Operation::wait:
      return list_text("completes", call.values);
    case Operation::release:
      return list_text("releases", call.values);
    case Operation::neighbor_exchange:
      return neighbors_text(call.values);
    default:
      return bulk_text(call);
  }
}

}  // namespace

std::string arguments_text(const Call& call) {
  std::string text = operation_text(call);
  if (call.communicator == CommunicatorId::self) {
    text += " comm=self";
  } else if (call.communicator != CommunicatorId::world) {
    text += fmt::format(" comm={}", static_cast<std::uint64_t>(call.communicator));
  }
  if (call.request != blocking) {
    text += fmt::format(" request={}", call.request);
  }
  static constexpr std::array flag_names{" continued",      " synchronous", " buffered",
                                         " wildcard",       " cancelled",   " in_place",
                                         " non_commutative"};
  for (unsigned bit = 0; bit < flag_names.size(); ++bit) {
    text += has(call.flags, static_cast<Flag>(1U << bit)) ? flag_names[bit] : "";
  }
  return text.erase(0, 1);
}

}  // namespace gapsim
