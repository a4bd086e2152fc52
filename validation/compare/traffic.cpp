#include "validation/compare/traffic.hpp"

namespace gapsim::validation {
namespace {

constexpr std::size_t samples_per_size = 64;
/// A call with more partners says nothing about any one of them.
constexpr std::size_t max_shares = 64;

constexpr std::uint64_t pair_of(Rank source, Rank destination) {
  return static_cast<std::uint64_t>(source + 1) << 32U | static_cast<std::uint64_t>(destination);
}

Duration time_alone(const PathCost& cost) {
  return cost.wire + cost.flight() + cost.receive_overhead;
}

void check_order(Connection& connection, Duration sent, Duration received) {
  if (received < sent) {
    ++connection.early;
    connection.earliest_by = std::max(connection.earliest_by, sent - received);
    connection.early_period.add({received, sent});
  }
}

}  // namespace

Slowdown sum_of(std::span<const Slowdown> series) {
  Slowdown sum;
  for (const Slowdown& bin : series) {
    sum += bin;
  }
  return sum;
}

void Samples::add(const MessageSample& sample) {
  if ((seen_++ & (stride_ - 1)) != 0) {
    return;
  }
  if (kept_.size() == samples_per_size) {
    // Taking turns between odd and even keeps both sides of a ping-pong.
    for (std::size_t index = 0; index < samples_per_size / 2; ++index) {
      kept_[index] = kept_[2 * index + index % 2];
    }
    kept_.resize(samples_per_size / 2);
    stride_ *= 2;
  }
  kept_.push_back(sample);
}

Traffic::Traffic(const Scenario& scenario, Duration run)
    : links{scenario.platform, std::ranges::max(scenario.placement.node_of_rank) + 1, run},
      bins{run, 256},
      ranks_per_cell{(scenario.trace->ranks() - 1) / max_matrix_side + 1},
      matrix_side{(scenario.trace->ranks() - 1) / ranks_per_cell + 1},
      matrix(static_cast<std::size_t>(matrix_side) * matrix_side),
      nodes_{scenario.placement.node_of_rank},
      paths_{scenario.platform},
      receivers_(nodes_.size()) {}

Connection& Traffic::connection(Rank source, Rank destination, Receiver& asking) {
  const std::uint64_t pair = pair_of(source, destination);
  auto& [known_pair, known] = asking.recent[(pair * 0x9e3779b97f4a7c15) >> 61U];
  if (known_pair != pair || known == &unlisted_) {
    known_pair = pair;
    known = &look_up(source, destination);
  }
  return *known;
}

Connection& Traffic::look_up(Rank source, Rank destination) {
  const std::uint64_t pair = pair_of(source, destination);
  if (const auto known = by_pair_.find(pair); known != by_pair_.end()) {
    return *known->second;
  }
  Connection& made = connections.size() == max_connections
                         ? unlisted_
                         : *(by_pair_[pair] = &connections.emplace_back());
  made.source = source;
  made.destination = destination;
  made.free_at = {};
  links.find_route(nodes_[source], nodes_[destination], made.links);
  return made;
}

/// Returns when the message would arrive if its connection had its links to itself.
Duration Traffic::occupy_links(Connection& connection, const MessageEvent& message,
                               const PathCost& cost) {
  const Duration left = std::max(message.arrival - cost.flight(), message.data_ready);
  const Duration start =
      std::max(message.data_ready, std::min(connection.free_at, left - cost.wire));
  connection.free_at = std::max(start + cost.gap, left);
  links.carry(connection.links,
              {pair_of(connection.source, connection.destination), {start, left}, cost.gap},
              message.size);
  return start + cost.wire + cost.flight();
}

void Traffic::add_message(const MessageEvent& message, Duration sent,
                          const MeasuredCall& receiving) {
  const Rank source = message.envelope.source;
  const Rank destination = message.destination;
  matrix[source / ranks_per_cell * matrix_side + destination / ranks_per_cell] +=
      static_cast<double>(count(message.size));
  Receiver& receiver = receivers_[destination];
  Connection& used = connection(source, destination, receiver);
  unlisted_messages += &used == &unlisted_ ? 1 : 0;
  const PathCost& cost = paths_.cost(nodes_[source], nodes_[destination], message.size);
  const Duration alone = occupy_links(used, message, cost);

  const Duration waiting_since = std::max({receiver.received, receiving.start, message.posted});
  receiver.received = message.received;
  receiver.exposure += time_alone(cost);
  ++used.messages;
  used.sizes.add(message.size);
  used.queueing += std::max(message.arrival - std::max(alone, waiting_since), Duration{});
  if (receiver.shares.size() < max_shares) {
    used.slowdown.exposure += time_alone(cost);
    receiver.shares.push_back({&used, time_alone(cost)});
  }
  if (is_internal(message.envelope.tag)) {
    ++used.in_collectives;
    return;
  }
  check_order(used, sent, receiving.end);
  used.backlog.add(sent, receiving.end, message.arrival - message.sent);
  receiver.awaited.reset();
  if (receiving.start <= sent ||
      2 * (receiving.end - receiving.start) > time_alone(cost) + cost.receive_overhead) {
    receiver.awaited = {message.size, receiving.end - sent,
                        message.arrival + cost.receive_overhead - message.sent};
    receiver.within_node = nodes_[source] == nodes_[destination];
  }
}

Slowdown Traffic::slowdown() const {
  Slowdown all;
  for (const Connection& connection : connections) {
    all += connection.slowdown;
  }
  return all;
}

/// An eager send does not hold up a call that also receives.
void Traffic::add_sends(Rank rank, const MeasuredCall& call) {
  Receiver& receiver = receivers_[rank];
  const bool receives = !receiver.shares.empty();
  for (const auto& [peer, size] : call.sends) {
    const Transport& transport = *paths_.medium(nodes_[rank], nodes_[peer]).transport;
    if (receiver.shares.size() < max_shares && (!receives || size > transport.eager_limit)) {
      receiver.shares.push_back({&connection(rank, peer, receiver),
                                 time_alone(paths_.cost(nodes_[rank], nodes_[peer], size))});
    }
  }
}

void Traffic::add_call(Rank rank, const MeasuredCall& call, Duration excess) {
  add_sends(rank, call);
  Receiver& receiver = receivers_[rank];
  if (receiver.shares.empty()) {
    return;
  }
  Seconds weights = Duration{1};
  for (const Share& share : receiver.shares) {
    weights += share.weight;
  }
  for (const Share& share : receiver.shares) {
    share.connection->slowdown.excess += Seconds{excess} * (share.weight / weights);
  }
  std::vector<Slowdown>& series =
      over_time.try_emplace(family_of(call.purpose), bins.size()).first->second;
  bins.spread(call.start, call.end, [&](std::size_t bin, double share) {
    series[bin] += {share * Seconds{excess}, share * receiver.exposure};
  });
  if (receiver.awaited) {
    samples[receiver.within_node ? 1 : 0][size_class(receiver.awaited->size)].add(
        *receiver.awaited);
  }
  receiver.shares.clear();
  receiver.exposure = {};
  receiver.awaited.reset();
}

}  // namespace gapsim::validation
