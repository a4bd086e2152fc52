#include "sim/engine/prediction.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace gapsim {

RankTime Prediction::mean() const {
  const auto mean_of = [this](Duration RankTime::*part) {
    double sum = 0;
    for (const RankTime& rank : ranks) {
      sum += static_cast<double>((rank.*part).count());
    }
    return round_picoseconds(sum / static_cast<double>(ranks.size()));
  };
  return {mean_of(&RankTime::end), mean_of(&RankTime::computing), mean_of(&RankTime::communicating),
          mean_of(&RankTime::waiting), mean_of(&RankTime::idle)};
}

std::vector<Rank> Prediction::slowest(std::size_t most) const {
  std::vector<Rank> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  most = std::min(most, order.size());
  const auto busy = [this](Rank rank) {
    return std::tuple{ranks[rank].end - ranks[rank].waiting, ranks[rank].end, -rank};
  };
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(most),
                            std::greater{}, busy);
  order.resize(most);
  return order;
}

}  // namespace gapsim
