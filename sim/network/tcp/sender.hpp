#pragma once

#include <boost/container/deque.hpp>

#include <optional>

#include "sim/base/time_queue.hpp"
#include "sim/network/tcp/congestion_control.hpp"

namespace gapsim::tcp {

/// Takes no memory until it is used, and little then: a replay may have millions.
template <class Item>
using Fifo =
    boost::container::deque<Item, void,
                            boost::container::deque_options<boost::container::block_size<8>>::type>;

/// What all the streams of a network have in common.
struct Path {
  Bytes packet{};  ///< The payload of a full one.
  Duration shortest_round_trip{};
};

/// The data in one packet.
struct Payload {
  Bytes size{};
  std::uint32_t messages = 0;  ///< That end in it.
};

/// Cuts one direction of a connection into packets, and says when each may leave.
class Sender {
 public:
  Sender(const Path& path, std::unique_ptr<CongestionControl> control)
      : path_{&path}, control_{std::move(control)} {}

  void write(Bytes message);
  void hold_until(Duration time) { paced_until_ = std::max(paced_until_, time); }

  /// `never` until an acknowledgement, the interface or the program changes that.
  [[nodiscard]] Duration next_send() const;
  Payload send(Duration now);
  void on_left_node() { --in_node_; }
  /// `packets` counts from the start of the connection.
  void on_acknowledged(std::uint64_t packets, Duration now);

  [[nodiscard]] bool has_packets_in_node() const { return in_node_ > 0; }

 private:
  /// How far delivery had come. Two of these give a rate.
  struct Mark {
    double delivered = 0;  ///< In packets of the usual size or less.
    Duration acknowledged{};
    Duration sent{};
  };
  struct InFlight {
    Duration sent{};
    double weight = 1;
    Mark before;
    bool starved = false;
  };

  [[nodiscard]] double in_flight() const { return static_cast<double>(in_flight_.size()); }

  const Path* path_;
  std::unique_ptr<CongestionControl> control_;
  Fifo<Bytes> unsent_;
  Bytes cut_{};  ///< Of the first of those.
  Fifo<InFlight> in_flight_;
  std::uint64_t acknowledged_ = 0;
  int in_node_ = 0;  ///< Packets in the queue of its own interface.
  Duration paced_until_{};

  Mark mark_;
  double round_end_ = 0;
  std::optional<double> starved_until_;  ///< A value of Mark::delivered.
};

}  // namespace gapsim::tcp
