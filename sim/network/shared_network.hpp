#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/base/event_queue.hpp"
#include "sim/network/interface.hpp"
#include "sim/network/model.hpp"
#include "sim/network/sharing.hpp"
#include "sim/network/transfer.hpp"

namespace gapsim {

namespace tcp {
class Network;
}  // namespace tcp

struct Delivery {
  std::uint64_t label = 0;
  Duration departure{};  ///< Of its last byte.
  Duration arrival{};
};

/// The network of the models that share links. An interface keeps each connection in order, and
/// serves as many connections at once as its transport has streams.
class SharedNetwork {
 public:
  SharedNetwork(NetworkModel model, Paths& paths, Rank ranks, NodeId nodes);
  ~SharedNetwork();

  /// A rank may submit ahead of the network's time, but in order. `describe` fills in the
  /// Transfer where it will stay: a copy would stall on reading back what was just stored.
  template <class Describe>
  void submit(Describe describe) {
    const PoolId id = transfers_.acquire();
    Queued& queued = transfers_[id];
    describe(static_cast<Transfer&>(queued));
    queued.behind = {};
    enqueue(id);
  }
  /// Runs to `until`, or to just before the first delivery could change what a rank submits.
  /// Returns the transfers whose fate has become certain; valid until the next call.
  std::span<const Delivery> advance(Duration until);
  [[nodiscard]] Duration now() const { return now_; }

 private:
  struct Queue {
    PoolId head = no_id;
    PoolId tail = no_id;
  };

  struct Queued : Transfer {
    Duration alone_end{};
    PoolId next = no_id;
    Queue behind;  ///< Later transfers of its connection.
  };

  struct Port {
    Interface interface;
    Duration alarm = never;
    Queue waiting;
    PoolId active = no_id;  ///< A list.
    int active_count = 0;
  };

  [[nodiscard]] std::size_t port_of(const Transfer& transfer) const {
    return static_cast<std::size_t>(transfer.rank) + (transfer.from == transfer.to ? ranks_ : 0);
  }
  [[nodiscard]] int streams_of(const Transfer& transfer) const;
  void enqueue(PoolId id);
  void append(Queue& queue, PoolId id);
  PoolId take_head(Queue& queue);
  void set_alarm(std::size_t index);
  void prefetch_next_start() const;
  void start_head(std::size_t index);
  void end_flow(PoolId id);
  void deliver(PoolId id, Duration departure);

  Paths& paths_;
  std::size_t ranks_;
  std::unique_ptr<Sharing> sharing_;
  std::unique_ptr<tcp::Network> tcp_;  ///< If present, it takes all that is between nodes.
  std::vector<Port> ports_;  ///< Each rank's between nodes, and then each rank's within its node.
  Pool<Queued> transfers_;
  EventQueue alarms_;
  Duration now_{};
  Duration until_{};
  std::vector<Delivery> deliveries_;
};

}  // namespace gapsim
