#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"

namespace gapsim {

constexpr Bytes unlimited_bytes{std::numeric_limits<std::int64_t>::max()};

/// LogGP charges per byte from the second on, so an empty message costs the same as one byte.
constexpr Bytes after_first_byte(Bytes size) { return std::max(size, 1_B) - 1_B; }

/// fixed + (s - 1) per_byte.
struct Linear {
  Duration fixed{};
  TimePerByte per_byte{};

  [[nodiscard]] constexpr Duration at(Bytes size) const {
    return fixed + per_byte * after_first_byte(size);
  }
  friend constexpr bool operator==(const Linear&, const Linear&) = default;
};

/// LogGP's parameters for sizes from `from` up to the next segment. In a handshake they describe
/// the data alone; control messages cost what an empty message does.
struct Segment {
  Bytes from{};
  Linear latency;            ///< L.
  Linear overlap;            ///< The part of the overheads that passes during the flight.
  Linear send_overhead;      ///< o of a blocking send.
  Linear isend_overhead;     ///< o of a non-blocking send.
  Linear receive_overhead;   ///< o of completing any receive.
  Duration post_overhead{};  ///< o of starting a non-blocking receive.
  Duration gap{};            ///< g.
  TimePerByte gap_per_byte;  ///< G.

  friend constexpr bool operator==(const Segment&, const Segment&) = default;
};

/// The parameters at one size. `latency` is L less the overlap. It alone can be negative, and never
/// by more than the send overhead, so nothing arrives before it is sent.
struct MessageCost {
  Duration send_overhead{};
  Duration isend_overhead{};
  Duration receive_overhead{};
  Duration post_overhead{};
  Duration latency{};
  Duration wire{};  ///< (s - 1)G.
  Duration gap{};   ///< How long the interface is held: g + (s - 1)G.
};

/// How a message above the eager limit moves once its receive is posted.
enum class Rendezvous : std::uint8_t {
  put,  ///< The receiver answers, and the sender sends.
  get,  ///< The receiver fetches the data, and then tells the sender.
};

/// When a rank answers handshakes and advances non-blocking collectives.
enum class ProgressRule : std::uint8_t { background, in_calls };

/// Whether messages between nodes go over TCP, and by which congestion control.
enum class Tcp : std::uint8_t { none, cubic, bbr };
constexpr std::array<std::string_view, 3> tcp_names{"none", "cubic", "bbr"};
constexpr Bytes least_mss = 256_B;
constexpr Bytes largest_mss = 64_KiB;

/// How messages move between two ranks: one of these within a node, and one between nodes.
struct Transport {
  std::vector<Segment> segments{1};     ///< Ascending, the first from 0 bytes.
  Bytes eager_limit = unlimited_bytes;  ///< The largest message sent without a handshake.
  /// An eager send above this completes only when its receiver is next inside MPI.
  Bytes inline_limit = unlimited_bytes;
  Rendezvous rendezvous = Rendezvous::put;
  ProgressRule progress = ProgressRule::background;
  Bytes send_buffer{};  ///< How far a sender may run ahead of its interface.
  Bytes burst{};        ///< What an idle interface or link passes at once: a token bucket.
  int streams = 1;      ///< How many peers a rank's interface serves at a time, sharing evenly.
  Tcp tcp = Tcp::none;
  Bytes mss = 1448_B;  ///< The payload of one of TCP's frames.

  [[nodiscard]] MessageCost cost(Bytes size) const;
  /// Whether a standard send of this size waits for nothing from its receiver.
  [[nodiscard]] constexpr bool is_inline(Bytes size) const {
    return size <= std::min(eager_limit, inline_limit);
  }
  /// G of the largest messages: the speed of the wire.
  [[nodiscard]] TimePerByte wire_rate() const { return segments.back().gap_per_byte; }
  /// From the start of a lone blocking send to the end of a receive that was waiting for it.
  [[nodiscard]] Duration one_way_time(Bytes size) const;
  friend bool operator==(const Transport&, const Transport&) = default;
};

}  // namespace gapsim
