#include "sim/network/windowed_links.hpp"

#include <algorithm>

namespace gapsim {
namespace {

constexpr std::uint64_t pieces_a_window = 4;
/// Bounds the events of a long transfer, whose pieces and window grow instead.
constexpr std::uint64_t most_pieces = 64;
/// An event's label is its number, which keeps equal times in order, and then its piece.
constexpr unsigned piece_bits = 28;

void find_hops(Paths& paths, NodeId from, NodeId to, std::vector<Hop>& hops) {
  if (paths.platform().topology == nullptr) {
    const TimePerByte rate = paths.platform().between_nodes.wire_rate();
    hops = {{2 * static_cast<LinkId>(from), rate}, {2 * static_cast<LinkId>(to) + 1, rate}};
  } else {
    const std::span<const Hop> known = paths.route(from, to).hops;
    hops.assign(known.begin(), known.end());
  }
}

}  // namespace

void WindowedLinks::start(PoolId id, const Transfer& transfer, Duration now) {
  const PoolId open = connection_for(transfer);
  Connection& connection = connections_[open];
  const Duration burst = paths_.medium(transfer.from, transfer.to).burst;
  transfers_[id] = {transfer.load, connection.alone.take(now, transfer.wire, transfer.gap, burst)};
  (connection.head == no_id ? connection.head : transfers_[connection.tail].next) = id;
  connection.tail = id;
  fill_window(open, now);
}

FlowEnd WindowedLinks::step() {
  const auto [now, label] = events_.pop();
  const auto id = static_cast<PoolId>(label % (1U << piece_bits));
  Piece& piece = pieces_[id];
  if (piece.stage == Piece::Stage::done) {
    retire(id, now);
    return {};
  }
  const bool outward = piece.stage == Piece::Stage::out;
  const Connection& connection = connections_[piece.connection];
  const std::vector<Hop>& route = outward ? connection.out : connection.back;
  const Duration start = route.empty() ? now : cross(route[piece.hop++], piece, now);
  if (piece.hop < route.size()) {
    // Its first byte goes on at once, so that a route costs no more than its slowest link.
    schedule(id, start);
    return {};
  }
  piece.stage = outward ? Piece::Stage::back : Piece::Stage::done;
  piece.hop = 0;
  schedule(id, piece.end);
  if (!outward || piece.completes == no_id) {
    return {};
  }
  return {piece.completes, std::max(piece.end, transfers_[piece.completes].alone_end)};
}

PoolId WindowedLinks::connection_for(const Transfer& transfer) {
  const std::uint64_t key =
      static_cast<std::uint64_t>(transfer.rank) << 32U | static_cast<std::uint64_t>(transfer.peer);
  PoolId& id = open_[key];
  if (id == no_id) {
    id = connections_.acquire();
    Connection& connection = connections_[id];
    connection.key = key;
    connection.alone = {};
    find_hops(paths_, transfer.from, transfer.to, connection.out);
    find_hops(paths_, transfer.to, transfer.from, connection.back);
  }
  return id;
}

void WindowedLinks::fill_window(PoolId id, Duration now) {
  Connection& connection = connections_[id];
  while (connection.head != no_id) {
    const Started& transfer = transfers_[connection.head];
    const Bytes most{std::max(count(transport_.window) / pieces_a_window,
                              count(transfer.load) / most_pieces + 1)};
    if (connection.unacknowledged >= std::max(transport_.window, most * 2)) {
      return;
    }
    if (connection.cut == 0_B) {
      connection.opposed = is_busy(connection.back, now);
    }
    const Bytes to = std::min(connection.cut + most, transfer.load);
    const bool is_last = to == transfer.load;
    const PoolId piece = pieces_.acquire();
    pieces_[piece] = {
        id, is_last ? connection.head : no_id, connection.cut, to, now, connection.opposed};
    schedule(piece, now);
    ++connection.pieces;
    connection.unacknowledged += to - connection.cut;
    connection.cut = is_last ? 0_B : to;
    connection.head = is_last ? transfer.next : connection.head;
  }
}

void WindowedLinks::schedule(PoolId piece, Duration time) {
  if (time > horizon) [[unlikely]] {
    throw_beyond_horizon(paths_.platform());
  }
  events_.push(time, scheduled_++ << piece_bits | piece);
}

bool WindowedLinks::is_busy(const std::vector<Hop>& route, Duration now) {
  return std::ranges::any_of(route, [&](const Hop& hop) {
    return links_[hop.link].free_at(hop.rate * transport_.burst) > now;
  });
}

/// Returns when the link starts on the piece. Acknowledgements queue but take no time; the later of
/// two opposite transfers pays for them. So the two do not end at one instant, as real ones never
/// do.
Duration WindowedLinks::cross(const Hop& hop, Piece& piece, Duration now) {
  const double share = piece.opposed ? 1 + transport_.reverse_load : 1;
  const TimePerByte rate{piece.stage == Piece::Stage::out ? share * hop.rate.picoseconds : 0};
  const Duration work = rate * piece.to - rate * piece.from;
  const Duration burst = hop.rate * transport_.burst;
  Interface& link = links_[hop.link];
  const Duration start = std::max(now, link.free_at(burst));
  piece.end = std::max(piece.end, link.take(now, work, work, burst));
  return start;
}

void WindowedLinks::retire(PoolId id, Duration now) {
  const Piece piece = pieces_[id];
  pieces_.release(id);
  Connection& connection = connections_[piece.connection];
  connection.unacknowledged = connection.unacknowledged - (piece.to - piece.from);
  fill_window(piece.connection, now);
  if (--connection.pieces == 0) {
    open_.erase(connection.key);
    connections_.release(piece.connection);
  }
}

}  // namespace gapsim
