#include "sim/engine/prediction.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "sim/mpi/world.hpp"

namespace gapsim {
namespace {

std::vector<UnderivedCalls> list(const std::map<std::uint16_t, Tally>& tallies,
                                 const Trace& trace) {
  std::vector<UnderivedCalls> calls;
  calls.reserve(tallies.size());
  for (const auto& [function, tally] : tallies) {
    calls.push_back({trace.function_names()[function], tally.calls,
                     from_seconds(static_cast<double>(tally.nanoseconds) * 1e-9 / trace.ranks())});
  }
  std::ranges::stable_sort(calls, std::greater{}, &UnderivedCalls::per_rank);
  return calls;
}

}  // namespace

Prediction summarise(const World& world) {
  Prediction prediction{.unmodelled = list(world.unmodelled, world.trace),
                        .as_recorded = list(world.as_recorded, world.trace)};
  prediction.ranks.reserve(world.processes.size());
  for (const Process& process : world.processes) {
    prediction.time = std::max(prediction.time, process.clock);
    prediction.ranks.push_back(
        {.end = process.clock,
         .computing = process.computing,
         .communicating = process.clock - process.computing - process.waiting - process.idle,
         .waiting = process.waiting,
         .idle = process.idle});
    if (process.stage != Stage::finished) {
      prediction.cut_short.push_back(process.rank);
    }
  }
  return prediction;
}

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
