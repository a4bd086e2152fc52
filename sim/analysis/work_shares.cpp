#include "sim/analysis/work_shares.hpp"

#include <map>

#include "sim/analysis/node_groups.hpp"

namespace gapsim {
namespace {

/// Stretches each rank's computation to the same total.
class EqualPace final : public Pacer {
 public:
  EqualPace(const Prediction& before, double seconds) : before_{before}, seconds_{seconds} {}

  Duration compute_time(Rank rank, CallNumber /*record*/, Duration /*start*/,
                        Duration usual) override {
    return usual == Duration::zero() ? usual
                                     : from_seconds(seconds_ * to_seconds(usual) /
                                                    to_seconds(before_.ranks[rank].computing));
  }

 private:
  const Prediction& before_;
  double seconds_;
};

}  // namespace

WorkShares balance_work(const Scenario& scenario, const Prediction& prediction,
                        NetworkModel network) {
  const NodeGroups groups{scenario.platform};
  std::map<double, WorkShare> by_speed;
  double work = 0;
  double capacity = 0;
  for (Rank rank = 0; rank < scenario.trace->ranks(); ++rank) {
    const double seconds = to_seconds(prediction.ranks[rank].computing);
    if (seconds > 0) {
      const double speed = groups[scenario.placement.node_of_rank[rank]].relative_speed;
      by_speed[speed].ranks.push_back(rank);
      by_speed[speed].now += speed * seconds;
      work += speed * seconds;
      capacity += speed;
    }
  }
  WorkShares result;
  if (by_speed.size() < 2) {
    return result;
  }
  for (const auto& [speed, share] : by_speed) {
    result.shares.push_back({speed, share.ranks, share.now / work,
                             speed * static_cast<double>(share.ranks.size()) / capacity});
  }
  EqualPace pace{prediction, work / capacity};
  result.balanced_time = scenario.replay({.network = network, .pacer = &pace}).time;
  return result;
}

}  // namespace gapsim
