// CUBIC where nothing is lost. The window doubles each round trip until a queue shows in the delay
// (HyStart), and then gains a packet each round trip, as it does on paths this short.

#include <algorithm>

#include "sim/network/tcp/congestion_control.hpp"

namespace gapsim::tcp {
namespace {

constexpr double least_window_to_leave_start = 16;
constexpr Duration delay_that_shows_a_queue = 4ms;

class Cubic final : public CongestionControl {
 public:
  void on_acknowledgement(const Acknowledgement& ack) override {
    smoothed_round_trip_ += (ack.round_trip - smoothed_round_trip_) / 8;
    most_in_flight_ = std::max(most_in_flight_, ack.in_flight + ack.packets);
    if (window >= least_window_to_leave_start && ack.round_trip > delay_that_shows_a_queue) {
      starting_ = false;
    }
    // A window that the program does not fill does not grow.
    if (window < 2 * most_in_flight_) {
      window += starting_ ? ack.packets : ack.packets / window;
    }
    rate = {(starting_ ? 2 : 1.2) * window / std::max<Seconds>(smoothed_round_trip_, 1ns).count()};
  }

 private:
  bool starting_ = true;
  double most_in_flight_ = 0;
  Seconds smoothed_round_trip_ = 100us;
};

}  // namespace

std::unique_ptr<CongestionControl> make_cubic() { return std::make_unique<Cubic>(); }

}  // namespace gapsim::tcp
