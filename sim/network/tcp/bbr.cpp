// BBR, version 1, with Linux's constants. A stream sends at the best rate of its last ten round
// trips, and so keeps a low rate for a while after the stream that it shared a link with has ended.
// The pause every ten seconds, in which real BBR measures the round trip anew, is left out.

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/network/tcp/congestion_control.hpp"

namespace gapsim::tcp {
namespace {

constexpr double start_gain = 2.885;
constexpr std::array probe_gains{1.25, 0.75, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0};
constexpr std::size_t rounds_remembered = 10;
constexpr double least_window = 4;

/// The most that was acknowledged beyond the expected rate, in the last five to ten rounds. The
/// window allows for it, since acknowledgements that queue behind data come in bursts.
class Bursts {
 public:
  void restart(Duration now) {
    since_ = now;
    acknowledged_ = 0;
  }

  void add(const Acknowledgement& ack, PacketRate expected, double window) {
    if (ack.starts_round && ++rounds_ % 5 == 0) {
      most_ = {0, most_[0]};
    }
    if (acknowledged_ <= expected.in(ack.now - since_)) {
      restart(ack.now);
    }
    acknowledged_ += ack.packets;
    const double excess = acknowledged_ - std::floor(expected.in(ack.now - since_));
    most_[0] = std::max(most_[0], std::min(excess, window));
  }

  [[nodiscard]] double most() const { return std::max(most_[0], most_[1]); }

 private:
  Duration since_{};
  double acknowledged_ = 0;
  std::array<double, 2> most_{};
  unsigned rounds_ = 0;
};

class Bbr final : public CongestionControl {
 public:
  Bbr(Duration shortest_round_trip, Bytes packet)
      : round_trip_{shortest_round_trip}, largest_batch_{to_number(64_KiB) / to_number(packet)} {
    paces = true;
  }

  void on_acknowledgement(const Acknowledgement& ack) override {
    update_bandwidth(ack);
    bursts_.add(ack, bandwidth_, window);
    update_phase(ack);
    if (phase_ == Phase::start) {
      window += window < target(start_gain) ? ack.packets : 0;
      return;
    }
    const bool drains = phase_ == Phase::drain;
    rate = {bandwidth_.per_second * (drains ? 1 / start_gain : probe_gains[probe_])};
    const double wanted =
        target(drains ? start_gain : 2) + std::min(bursts_.most(), bandwidth_.in(100ms));
    window = std::max(std::min(window + ack.packets, wanted), least_window);
  }

  void on_restart(Duration now) override {
    bursts_.restart(now);
    rate = phase_ == Phase::probe ? bandwidth_ : rate;
  }

 private:
  enum class Phase : std::uint8_t { start, drain, probe };

  void update_bandwidth(const Acknowledgement& ack) {
    round_ += ack.starts_round ? 1 : 0;
    if (ack.starved && ack.delivery < bandwidth_) {
      return;
    }
    for (std::size_t stale = std::min(round_ - sampled_round_, rounds_remembered); stale > 0;
         --stale) {
      best_[(round_ + 1 - stale) % rounds_remembered] = {};
    }
    sampled_round_ = round_;
    PacketRate& best = best_[round_ % rounds_remembered];
    best = std::max(best, ack.delivery);
    bandwidth_ = std::ranges::max(best_);
  }

  void update_phase(const Acknowledgement& ack) {
    if (phase_ == Phase::probe && ack.now - probe_start_ > round_trip_ &&
        (probe_ != 0 || ack.in_flight + ack.packets >= target(probe_gains[0]))) {
      probe_ = (probe_ + 1) % probe_gains.size();
      probe_start_ = ack.now;
    }
    if (phase_ == Phase::start && ack.starts_round && !ack.starved) {
      if (bandwidth_.per_second >= 1.25 * plateau_.per_second) {
        plateau_ = bandwidth_;
        rounds_on_plateau_ = 0;
      } else if (++rounds_on_plateau_ == 3) {
        phase_ = Phase::drain;
      }
    }
    if (phase_ == Phase::drain && ack.in_flight <= target(1)) {
      phase_ = Phase::probe;
      probe_start_ = ack.now;
    }
  }

  /// What the path holds, and three of the batches in which the kernel hands packets down.
  [[nodiscard]] double target(double gain) const {
    const double batch = std::max(std::floor(std::min(rate.in(1ms), largest_batch_)), 2.0);
    const double packets = std::ceil(gain * bandwidth_.in(round_trip_)) + 3 * batch;
    return 2 * std::ceil(packets / 2) + (phase_ == Phase::probe && probe_ == 0 ? 2 : 0);
  }

  Duration round_trip_;
  double largest_batch_;
  Phase phase_ = Phase::start;

  std::array<PacketRate, rounds_remembered> best_{};
  PacketRate bandwidth_;
  std::size_t round_ = 0;
  std::size_t sampled_round_ = 0;
  Bursts bursts_;

  PacketRate plateau_;
  int rounds_on_plateau_ = 0;
  std::size_t probe_ = probe_gains.size() / 2;
  Duration probe_start_{};
};

}  // namespace

std::unique_ptr<CongestionControl> make_bbr(Duration shortest_round_trip, Bytes packet) {
  return std::make_unique<Bbr>(shortest_round_trip, packet);
}

}  // namespace gapsim::tcp
