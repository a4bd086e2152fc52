#include "validation/compare/trial.hpp"

#include <cmath>

#include "validation/compare/anchored_replay.hpp"

namespace gapsim::validation {
namespace {

constexpr double fewest_records = 100'000;
constexpr double least_share_of_run = 1.0 / 32;

class MisfitMeter final : public Judge {
 public:
  void on_call(Rank rank, const MeasuredCall& call, Duration excess) override {
    const std::size_t kind = rank * size_classes + size_class(call.size.value_or(0_B));
    sums_[kind * operation_count + static_cast<std::size_t>(family_of(call.purpose))] += excess;
  }

  [[nodiscard]] Misfits misfits() const {
    Misfits all{};
    for (const auto& [key, sum] : sums_) {
      all[key % operation_count] += std::chrono::abs(sum);
    }
    return all;
  }

 private:
  std::unordered_map<std::size_t, Duration> sums_;
};

}  // namespace

double misfit_removed(const Misfits& before, const Misfits& after, Operation family) {
  const auto index = static_cast<std::size_t>(family);
  return before[index] > 0s ? 1 - after[index] / before[index] : 0;
}

Misfits try_platform(const Comparison& comparison, const Platform& platform, Operation family) {
  Scenario scenario = comparison.scenario;
  scenario.platform = platform;
  const double share = std::max(fewest_records / static_cast<double>(comparison.trace().records()),
                                least_share_of_run);
  const Duration first_call = comparison.by_family[static_cast<std::size_t>(family)].period.from;
  const Duration run = comparison.measured.time;
  const Duration until =
      std::min(first_call, run) + from_seconds(std::min(share, 1.0) * to_seconds(run));
  MisfitMeter meter;
  try {
    replay_anchored(scenario, {comparison.network, comparison.measured.origin, until}, meter);
  } catch (const Deadlock&) {
    Misfits endless;
    endless.fill(Seconds{HUGE_VAL});
    return endless;
  }
  return meter.misfits();
}

}  // namespace gapsim::validation
