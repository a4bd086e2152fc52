#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/base/pool.hpp"
#include "sim/base/time_queue.hpp"
#include "sim/network/interface.hpp"
#include "sim/network/sharing.hpp"
#include "sim/network/transfer.hpp"

namespace gapsim {

/// The `links` model for a transport with a window, as TCP has. A connection keeps at most a window
/// of bytes unacknowledged, and every link serves what it is given first in, first out. So short
/// messages pass in order, long ones share a link evenly, and whatever comes later, control
/// messages and acknowledgements too, waits behind a window from each busy connection.
class WindowedLinks {
 public:
  explicit WindowedLinks(Paths& paths)
      : paths_{paths}, transport_{paths.platform().between_nodes} {}

  /// Between two nodes. Time only moves forward.
  void start(PoolId id, const Transfer& transfer, Duration now);

  [[nodiscard]] Duration next_time() const { return events_.next_time(); }
  /// Takes the next event, and returns the transfer whose end it made certain, if any.
  FlowEnd step();

 private:
  /// A transfer, until its last piece has passed.
  struct Started {
    Bytes load{};
    Duration alone_end{};
    PoolId next = no_id;
  };

  struct Connection {
    std::uint64_t key = 0;
    std::vector<Hop> out;
    std::vector<Hop> back;
    Interface alone;      ///< Its pace with the links to itself, which nothing can beat.
    PoolId head = no_id;  ///< Of the transfers that are not yet wholly cut into pieces.
    PoolId tail = no_id;
    Bytes cut{};           ///< Of the head.
    bool opposed = false;  ///< The head began against data that flows the other way.
    Bytes unacknowledged{};
    int pieces = 0;
  };

  /// A part of a transfer on its way out, and then its acknowledgement on the way back.
  struct Piece {
    enum class Stage : std::uint8_t { out, back, done };

    PoolId connection = no_id;
    PoolId completes = no_id;  ///< The transfer whose last piece it is.
    Bytes from{};
    Bytes to{};
    Duration end{};  ///< When its last byte has passed the links so far.
    bool opposed = false;
    Stage stage = Stage::out;
    std::uint32_t hop = 0;
  };

  PoolId connection_for(const Transfer& transfer);
  void fill_window(PoolId id, Duration now);
  void schedule(PoolId piece, Duration time);
  bool is_busy(const std::vector<Hop>& route, Duration now);
  Duration cross(const Hop& hop, Piece& piece, Duration now);
  void retire(PoolId id, Duration now);

  Paths& paths_;
  const Transport& transport_;
  SideTable<Started> transfers_;
  SideTable<Interface> links_;
  std::unordered_map<std::uint64_t, PoolId> open_;
  Pool<Connection> connections_;
  Pool<Piece> pieces_;
  TimeQueue events_;
  std::uint64_t scheduled_ = 0;
};

}  // namespace gapsim
