#include "sim/platform/flow_solver.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "sim/platform/simgrid_module.hpp"

namespace gapsim {
namespace {

/// Picoseconds, with their fractions.
using Instant = long double;

class SimGridSolver final : public FlowSolver {
 public:
  explicit SimGridSolver(const Platform& platform)
      : topology_{platform.links()},
        memory_rate_{platform.memory_rate},
        network_{simgrid_module().flow_network()} {}

  void start(std::uint32_t flow, NodeId from, NodeId to, Bytes size, TimePerByte fastest) override {
    const TimePerByte alone = std::max(fastest, find_links(from, to));
    const Ending unhindered{now_ + alone * size, started_++, flow};
    if (links_.empty() || size == 0_B) {
      ended_.push(unhindered);
      return;
    }
    const auto now = static_cast<Instant>(now_.count());
    if (running_.empty()) {
      network_time_ = now;
    } else if (now > network_time_) {
      run_network(static_cast<double>(now - network_time_));
    }
    network_->start(unhindered.order, links_, size, alone);
    running_.emplace(unhindered.order, unhindered);
    next_end_.reset();
  }

  std::optional<Finished> advance(Duration until) override {
    while (!running_.empty()) {
      if (!next_end_) {
        next_end_ = network_->time_to_next_end().value();
      }
      const Duration horizon = ended_.empty() ? until : std::min(until, ended_.top().time);
      if (network_time_ + *next_end_ > static_cast<Instant>(horizon.count()) + 0.5L) {
        break;
      }
      // A shade further, so that rounding leaves no crumb of a byte behind.
      run_network(*next_end_ * (1 + 1e-15) + 1e-3);
    }
    if (ended_.empty() || ended_.top().time > until) {
      now_ = until == Duration::max() ? now_ : std::max(now_, until);
      return std::nullopt;
    }
    const Ending first = ended_.top();
    ended_.pop();
    now_ = std::max(now_, first.time);
    return Finished{first.flow, now_};
  }

 private:
  struct Ending {
    Duration time;
    std::uint64_t order;
    std::uint32_t flow;

    bool operator>(const Ending& other) const {
      return std::tie(time, order) > std::tie(other.time, other.order);
    }
  };

  /// Fills `links_` with the shared links that limit a flow, and returns the slowest of all.
  TimePerByte find_links(NodeId from, NodeId to) {
    links_.clear();
    TimePerByte slowest = memory_rate_;
    if (from == to) {
      constexpr std::uint64_t first_memory_channel = std::uint64_t{1} << 32U;
      links_.push_back({first_memory_channel + static_cast<std::uint64_t>(from), memory_rate_});
    } else {
      topology_->find_route(from, to, route_);
      slowest = route_.slowest;
      for (const Hop& hop : route_.hops) {
        links_.push_back({hop.link, hop.rate});
      }
    }
    std::erase_if(links_, [](const FlowNetwork::Link& link) { return link.rate.picoseconds <= 0; });
    return slowest;
  }

  void run_network(double picoseconds) {
    network_time_ += picoseconds;
    const Duration solved{std::llround(network_time_)};
    for (const std::uint64_t order : network_->run(picoseconds)) {
      Ending ending = running_.extract(order).mapped();
      // Within rounding of the unhindered time, that time is the exact one.
      ending.time = solved > ending.time + Duration{1} ? solved : ending.time;
      ended_.push(ending);
    }
    next_end_.reset();
  }

  std::shared_ptr<const Topology> topology_;
  TimePerByte memory_rate_;
  std::unique_ptr<FlowNetwork> network_;

  Duration now_{};
  Instant network_time_ = 0;        ///< Lags behind `now_` until a flow starts or ends.
  std::optional<double> next_end_;  ///< From `network_time_`; empty if it must be solved for.
  std::uint64_t started_ = 0;
  std::unordered_map<std::uint64_t, Ending> running_;  ///< With their unhindered times.
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> ended_;

  Route route_;
  std::vector<FlowNetwork::Link> links_;
};

}  // namespace

std::unique_ptr<FlowSolver> make_flow_solver(const Platform& platform) {
  return std::make_unique<SimGridSolver>(platform);
}

}  // namespace gapsim
