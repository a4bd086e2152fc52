#include "sim/network/shared_network.hpp"

#include <utility>

#include "sim/network/tcp/network.hpp"

namespace gapsim {

SharedNetwork::SharedNetwork(NetworkModel model, Paths& paths, Rank ranks, NodeId nodes)
    : paths_{paths},
      ranks_{static_cast<std::size_t>(ranks)},
      sharing_{model == NetworkModel::simgrid ? share_by_simgrid(paths)
                                              : share_by_link(paths, nodes)},
      ports_(2 * ranks_) {
  if (model == NetworkModel::links && paths.platform().between_nodes.tcp != Tcp::none) {
    tcp_ = std::make_unique<tcp::Network>(paths);
  }
}

SharedNetwork::~SharedNetwork() = default;

[[gnu::flatten]] void SharedNetwork::enqueue(PoolId id) {
  const std::size_t index = port_of(transfers_[id]);
  append(ports_[index].waiting, id);
  if (ports_[index].waiting.head == id) {
    set_alarm(index);
  }
}

[[gnu::flatten]] std::span<const Delivery> SharedNetwork::advance(Duration until) {
  until_ = until;
  deliveries_.clear();
  while (now_ <= until_) {
    const Duration next_packet = tcp_ == nullptr ? never : tcp_->next_time();
    const Duration next_start = std::min(alarms_.next_time(), next_packet);
    if (const FlowEnd ended = sharing_->advance(std::min(until_, next_start)); ended.id != no_id) {
      now_ = ended.time;
      end_flow(ended.id);
      continue;
    }
    if (next_start > until_ || next_start == never) {
      break;
    }
    now_ = next_start;
    if (now_ == next_packet) [[unlikely]] {
      for (const FlowEnd& passed : tcp_->step()) {
        deliver(passed.id, passed.time);
      }
      continue;
    }
    const std::size_t index = alarms_.pop().label;
    prefetch_next_start();
    if (ports_[index].alarm == now_) {
      ports_[index].alarm = never;
      start_head(index);
    }
  }
  return deliveries_;
}

void SharedNetwork::prefetch_next_start() const {
  if (!alarms_.empty()) {
    const Queued& next = transfers_[ports_[alarms_.peek().label].waiting.head];
    __builtin_prefetch(&next);
    __builtin_prefetch(&next.behind);
  }
}

/// Within a node the rank's own core does the copying, one message at a time.
int SharedNetwork::streams_of(const Transfer& transfer) const {
  return transfer.from == transfer.to ? 1 : paths_.platform().between_nodes.streams;
}

void SharedNetwork::append(Queue& queue, PoolId id) {
  transfers_[id].next = no_id;
  (queue.head == no_id ? queue.head : transfers_[queue.tail].next) = id;
  queue.tail = id;
}

PoolId SharedNetwork::take_head(Queue& queue) {
  const PoolId id = queue.head;
  queue.head = transfers_[id].next;
  return id;
}

void SharedNetwork::set_alarm(std::size_t index) {
  Port& port = ports_[index];
  if (port.waiting.head == no_id) {
    return;
  }
  const Queued& head = transfers_[port.waiting.head];
  if (port.active_count == streams_of(head)) {
    return;
  }
  const Duration burst = paths_.medium(head.from, head.to).burst;
  const Duration start = std::max({now_, head.ready, port.interface.free_at(burst)});
  if (start != port.alarm) {
    port.alarm = start;
    alarms_.push(start, index);
  }
}

void SharedNetwork::start_head(std::size_t index) {
  Port& port = ports_[index];
  const PoolId id = take_head(port.waiting);
  Queued& transfer = transfers_[id];
  const Duration burst = paths_.medium(transfer.from, transfer.to).burst;
  // Concurrent streams meet on the node's link; the interface only spaces their starts.
  const auto space_start = [&] {
    port.interface.take(now_, {}, std::max(transfer.gap - transfer.wire, Duration::zero()), burst);
  };
  if (tcp_ != nullptr && transfer.from != transfer.to) [[unlikely]] {
    space_start();
    tcp_->start(id, transfer, now_);
    set_alarm(index);
    return;
  }
  for (PoolId other = port.active; other != no_id; other = transfers_[other].next) {
    if (transfers_[other].peer == transfer.peer) {
      append(transfers_[other].behind, id);
      set_alarm(index);
      return;
    }
  }

  Interface serial = port.interface;
  transfer.alone_end = serial.take(now_, transfer.wire, transfer.gap, burst);
  const auto end =
      sharing_->start({id, transfer.from, transfer.to, transfer.load, now_, transfer.alone_end});
  if (end || streams_of(transfer) == 1) {
    port.interface = serial;
  } else {
    space_start();
  }
  if (end) {
    deliver(id, *end);
    return;
  }
  transfer.next = std::exchange(port.active, id);
  ++port.active_count;
  set_alarm(index);
}

void SharedNetwork::end_flow(PoolId id) {
  const Queued& transfer = transfers_[id];
  Port& port = ports_[port_of(transfer)];
  PoolId* link = &port.active;
  while (*link != id) {
    link = &transfers_[*link].next;
  }
  *link = transfer.next;
  --port.active_count;
  if (streams_of(transfer) == 1) {
    port.interface.delay(now_ - transfer.alone_end);
  }
  deliver(id, now_);
}

void SharedNetwork::deliver(PoolId id, Duration departure) {
  Queued& transfer = transfers_[id];
  const std::size_t index = port_of(transfer);
  if (transfer.behind.head != no_id) {
    // The next of its connection goes to the front, and takes the rest along.
    Queue& waiting = ports_[index].waiting;
    const PoolId next = take_head(transfer.behind);
    transfers_[next].behind = transfer.behind;
    transfers_[next].next = waiting.head;
    waiting = {next, waiting.head == no_id ? next : waiting.tail};
  }
  set_alarm(index);
  transfers_.release(id);
  Delivery& delivery = deliveries_.emplace_back();
  delivery.label = transfer.label;
  delivery.departure = departure;
  delivery.arrival = departure + transfer.flight;
  until_ = std::min(until_, (transfer.holds_sender ? departure : delivery.arrival) - Duration{1});
}

}  // namespace gapsim
