#include "sim/fit/transport_fit.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/fit/piecewise.hpp"
#include "sim/fit/statistics.hpp"

namespace gapsim::fit {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Stands for "as many as there are": TCP interleaves all of its connections.
constexpr int many_streams = 64;

/// Sizes over which one line describes the one-way time.
struct Stretch {
  double low = 0;
  double high = 0;  ///< In the last stretch, the largest size measured.
  double regime_low = 0;
  double regime_high = 0;  ///< The protocol's own range, which measurements may be borrowed from.
  Line time;
};

Line operator-(const Line& a, const Line& b) {
  return {a.intercept - b.intercept, a.slope - b.slope};
}

Linear to_linear(const Line& line) {
  constexpr double negligible = 1e-5;  // Picoseconds a byte: what subtraction leaves behind.
  const double slope = line.slope * 1e12;
  return {from_seconds(std::max(line.intercept, 0.0)), {slope > negligible ? slope : 0}};
}

/// The line, lowered until it is under `ceiling` over the whole stretch.
Line held_under(const Line& line, const Line& ceiling, const Stretch& stretch) {
  if (line.at(stretch.low) <= ceiling.at(stretch.low) &&
      line.at(stretch.high) <= ceiling.at(stretch.high)) {
    return line;
  }
  const double low = std::max(std::min(line.at(stretch.low), ceiling.at(stretch.low)), 0.0);
  const double high = std::max(std::min(line.at(stretch.high), ceiling.at(stretch.high)), 0.0);
  if (high <= low) {
    return {high, 0};
  }
  const double slope = (high - low) / (stretch.high - stretch.low);
  return slope * stretch.low <= low ? Line{low - slope * stretch.low, slope}
                                    : Line{0, low / stretch.low};
}

/// A rise that the measurement cannot resolve would only lengthen the platform file.
Line levelled(const Line& line, const Stretch& stretch, double least_share) {
  constexpr double least_rise = 25e-9;
  const double middle = line.at(std::sqrt(std::max(stretch.low, 1.0) * stretch.high));
  const double rise = line.slope * (stretch.high - stretch.low);
  return rise < std::max(least_rise, least_share * middle) ? Line{middle, 0} : line;
}

void choose_protocol(const Timings& timings, const Behaviour& seen, Transport& transport) {
  if (seen.inlined) {
    transport.inline_limit = to_bytes(static_cast<double>(seen.inlined->passed));
  }
  if (seen.fan_out_first && seen.fan_out_first->is_contended()) {
    transport.streams = many_streams;
  }
  if (!seen.eager) {
    return;
  }
  transport.eager_limit = to_bytes(static_cast<double>(seen.eager->passed));
  bool fetches = false;
  if (seen.moves_while_sender_sleeps && seen.moves_while_receiver_sleeps) {
    const bool unaided = *seen.moves_while_sender_sleeps && *seen.moves_while_receiver_sleeps;
    transport.progress = unaided ? ProgressRule::background : ProgressRule::in_calls;
    fetches = *seen.moves_while_sender_sleeps && !unaided;
  } else {
    // A sender whose data is fetched learns so only after its receiver has it.
    const Curve lone = timings.one_way();
    const Curve sends = timings.by_size(Experiment::send);
    std::vector<double> shares;
    for (const Point& send : between(sends, to_number(transport.eager_limit) + 1, infinity)) {
      shares.push_back(send.y / interpolate(lone, send.x));
    }
    fetches = median(shares) > 0.95;
  }
  transport.rendezvous = fetches ? Rendezvous::get : Rendezvous::put;
}

class TransportFitter {
 public:
  TransportFitter(const Timings& timings, const Behaviour& seen)
      : scope_{timings.scope},
        lone_{timings.one_way()},
        sends_{timings.by_size(Experiment::send)},
        isends_{timings.by_size(Experiment::isend)},
        receives_{timings.by_size(Experiment::receive)},
        gaps_{timings.gaps()},
        post_{interpolate(timings.by_size(Experiment::post), 0)},
        shortest_{timings.shortest()} {
    choose_protocol(timings, seen, transport_);
    find_burst();
    find_send_buffer(seen);
  }

  Transport fit() {
    const std::vector<Stretch> stretches = find_stretches();
    wire_ = std::max(stretches.back().time.slope, 1e-15);
    transport_.segments.clear();
    for (const Stretch& stretch : stretches) {
      transport_.segments.push_back(is_eager(stretch.low)
                                        ? eager_segment(stretch, &stretch == &stretches.back())
                                        : rendezvous_segment(stretch));
    }
    return transport_;
  }

 private:
  [[nodiscard]] bool is_eager(double size) const {
    return size <= to_number(transport_.eager_limit);
  }
  [[nodiscard]] bool is_shaped() const { return transport_.burst > 0_B; }
  [[nodiscard]] int control_messages() const {
    return transport_.rendezvous == Rendezvous::put ? 2 : 1;
  }

  /// Behind a token bucket, messages arrive sooner than their size allows by a constant time.
  void find_burst() {
    wire_ = fit_line(between(lone_, lone_.back().x / 16, infinity), any_intercept).slope;
    std::vector<double> credits;
    for (const Point& point : lone_) {
      const double queued = point.y - shortest_;
      if (queued > 8 * shortest_ && credits.size() < 15) {
        credits.push_back(point.x * wire_ - queued);
      }
    }
    if (scope_ == Scope::between_nodes && credits.size() >= 3 &&
        quantile(credits, 0.25) > 1.5 * shortest_) {
      transport_.burst = to_bytes(median(credits) / wire_);
    }
  }

  /// Only a lead that the wire causes says how much the interface holds.
  void find_send_buffer(const Behaviour& seen) {
    if (seen.flood && seen.flood->lead > 2 && seen.flood->bytes * wire_ > seen.flood->pace / 2) {
      transport_.send_buffer = 1_KiB * std::llround(seen.flood->lead * seen.flood->bytes / 1024);
    }
  }

  /// The sizes at which the protocol is known to change, and so a line may not continue.
  [[nodiscard]] std::vector<double> regime_starts() const {
    std::set<double> limits{to_number(transport_.eager_limit), to_number(transport_.inline_limit)};
    if (is_shaped()) {
      limits.insert(to_number(transport_.burst));
    }
    std::vector<double> starts{0};
    for (const double limit : limits) {
      if (limit < lone_.back().x) {
        starts.push_back(limit + 1);
      }
    }
    starts.push_back(infinity);
    return starts;
  }

  [[nodiscard]] std::vector<Piece> pieces_between(double low, double high) const {
    const auto points = between(lone_, low, high);
    if (points.empty() || (points.back().x < 2 * points.front().x && std::isinf(high))) {
      // Too little for a slope of its own.
      const Point anchor = points.empty() ? Point{low, interpolate(lone_, low)} : points.back();
      return {{low, {anchor.y - wire_ * anchor.x, wire_}}};
    }
    if (is_shaped() && low > to_number(transport_.burst)) {
      return std::isinf(high) ? std::vector{Piece{low, fit_line(points, any_intercept)}}
                              : fit_pieces(points, any_intercept);
    }
    // The last piece gives the wire's speed, which a narrow range of sizes cannot tell.
    return fit_pieces(points, is_eager(low) ? 0 : (control_messages() + 1) * shortest_,
                      std::isinf(high) ? 3 : 1);
  }

  [[nodiscard]] std::vector<Stretch> find_stretches() const {
    const std::vector<double> starts = regime_starts();
    std::vector<Stretch> stretches;
    for (std::size_t regime = 0; regime + 1 < starts.size(); ++regime) {
      const double low = starts[regime];
      const double high = starts[regime + 1] - 1;
      const std::vector<Piece> pieces = pieces_between(low, high);
      for (std::size_t i = 0; i < pieces.size(); ++i) {
        const double end = i + 1 < pieces.size() ? pieces[i + 1].from - 1 : high;
        stretches.push_back({i == 0 ? low : pieces[i].from, std::min(end, lone_.back().x), low,
                             high, pieces[i].line});
      }
    }
    return stretches;
  }

  /// Overheads are measured at fewer sizes than round trips, so a stretch may have none of its own.
  static Line line_over(const Curve& curve, const Stretch& stretch) {
    constexpr double least_share = 0.1;
    const auto own = between(curve, stretch.low, stretch.high);
    if (own.size() >= 3) {
      return levelled(fit_line(own), stretch, least_share);
    }
    auto near = between(curve, stretch.regime_low, stretch.regime_high);
    near = near.empty() ? curve : near;
    const Curve ends{{stretch.low, interpolate(near, stretch.low)},
                     {stretch.high, interpolate(near, stretch.high)}};
    return levelled(fit_line(ends), stretch, least_share);
  }

  /// The time on the wire, as the engine counts it.
  [[nodiscard]] Line wire_line(double per_byte, const Stretch& stretch) const {
    const double burst = to_number(transport_.burst);
    return is_shaped() && stretch.high <= burst ? Line{} : Line{-burst * wire_, per_byte};
  }

  [[nodiscard]] Segment eager_segment(const Stretch& stretch, bool is_last) const {
    const double middle = std::midpoint(stretch.low, stretch.high);
    Line send = line_over(sends_, stretch);
    const Line isend = isends_.empty() ? send : line_over(isends_, stretch);
    // The rest of such a send is waiting, for the receiver or for the wire.
    if (stretch.low > to_number(transport_.inline_limit) ||
        send.at(middle) > 2 * isend.at(middle)) {
      send = isend;
    }
    Line receive = line_over(receives_, stretch);
    // A receive that outlasts the whole message was timed with cold caches.
    if (receive.at(middle) > stretch.time.at(middle)) {
      receive =
          held_under(receive, stretch.time - held_under(send, stretch.time, stretch), stretch);
    }

    Line gap{interpolate(gaps_, 0), is_shaped() ? wire_ : stretch.time.slope};
    if (!is_shaped() && !is_last) {
      const double left = stretch.time.at(stretch.high) - receive.at(stretch.high);
      gap.slope = std::clamp(left / std::max(stretch.high, 1.0), 0.0, gap.slope);
      if (!gaps_.empty()) {
        const Line trains = line_over(gaps_, stretch);
        gap.slope = std::min(gap.slope, trains.slope);
        gap.intercept = trains.at(middle) - gap.slope * middle;
      }
    }
    return assemble(stretch, stretch.time, send, isend, receive, gap);
  }

  /// No call can be timed for the data alone, so its overheads are taken from eager messages.
  [[nodiscard]] Segment rendezvous_segment(const Stretch& stretch) const {
    Transport eager = transport_;
    eager.segments.push_back({.from = to_bytes(stretch.low), .gap_per_byte = {wire_ * 1e12}});
    const MessageCost empty = eager.cost(0_B);
    const Line time = stretch.time - Line{control_messages() * to_seconds(eager.one_way_time(0_B))};
    Line send{to_seconds(empty.send_overhead)};
    Line receive{to_seconds(empty.receive_overhead)};
    if (transport_.rendezvous == Rendezvous::put && transport_.send_buffer > 0_B) {
      const Duration copy = eager.cost(eager.eager_limit).send_overhead - empty.send_overhead;
      send.slope = std::clamp(to_seconds(copy) / stretch.regime_low, 0.0, time.slope);
    } else if (transport_.rendezvous == Rendezvous::get && scope_ == Scope::within_node) {
      // Within a node, what a fetch costs beyond its bytes is a system call by the receiver.
      const double flight = std::max(to_seconds(empty.latency), 0.0);
      receive.intercept = std::max(time.intercept - send.intercept - flight, 0.0);
    }
    return assemble(stretch, time, send, send, receive, {to_seconds(empty.gap), time.slope});
  }

  [[nodiscard]] Segment assemble(const Stretch& stretch, const Line& time, const Line& send,
                                 const Line& isend, const Line& measured_receive,
                                 const Line& gap) const {
    // A waiting receiver reads while the bytes arrive. Only what is left at the end delays it.
    const Line beside_wire = time - wire_line(gap.slope, stretch);
    const Line receive = held_under(measured_receive, beside_wire, stretch);
    const Line rest = beside_wire - send - receive;
    return {.from = to_bytes(stretch.low),
            .latency = to_linear(rest),
            .overlap = to_linear(Line{} - rest),
            .send_overhead = to_linear(send),
            .isend_overhead = to_linear(isend),
            .receive_overhead = to_linear(receive),
            .post_overhead = from_seconds(post_),
            .gap = to_linear(gap).fixed,
            .gap_per_byte = to_linear(gap).per_byte};
  }

  Scope scope_;
  Curve lone_;
  Curve sends_;
  Curve isends_;
  Curve receives_;
  Curve gaps_;
  double post_;
  double shortest_;
  double wire_ = 0;
  Transport transport_;
};

}  // namespace

Transport fit_transport(const Timings& timings, const Behaviour& behaviour) {
  return TransportFitter{timings, behaviour}.fit();
}

}  // namespace gapsim::fit
