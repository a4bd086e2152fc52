// Traffic with no pattern. Each iteration pairs the ranks off at random, several times over, and
// partners exchange messages whose sizes are uniform from zero to twice the mean.

#include <bit>

#include "sim/generate/workload.hpp"

namespace gapsim::workloads {
namespace {

/// A random order of the ranks that needs no table: a Feistel network over the next power of four,
/// applied again until the result is a rank.
class Shuffle {
 public:
  Shuffle(Rank ranks, std::uint64_t key)
      : ranks_{ranks},
        half_{static_cast<unsigned>(std::bit_width(static_cast<unsigned>(ranks - 1)) + 1) / 2},
        key_{key} {}

  [[nodiscard]] int seat_of(Rank rank) const { return walk(rank, {0, 1, 2, 3, 4, 5}); }
  [[nodiscard]] Rank rank_at(int seat) const { return walk(seat, {5, 4, 3, 2, 1, 0}); }

 private:
  /// Each round is its own inverse, so the rounds in reverse undo them.
  [[nodiscard]] int walk(int start, std::array<unsigned, 6> rounds) const {
    const std::uint64_t mask = (1U << half_) - 1;
    auto value = static_cast<std::uint64_t>(start);
    do {
      for (const unsigned round : rounds) {
        const unsigned kept = round % 2 * half_;
        value ^= (mix(key_ + round, (value >> kept) & mask) & mask) << (half_ - kept);
      }
    } while (value >= static_cast<std::uint64_t>(ranks_));
    return static_cast<int>(value);
  }

  Rank ranks_;
  unsigned half_;
  std::uint64_t key_;
};

struct Pairing {
  Rank partner = no_rank;
  int tag = 0;
  std::uint64_t key = 0;
};

}  // namespace

Iteration random_pairs(const WorkloadSettings& settings) {
  return [settings, pairings = std::vector<Pairing>{}](Script& script, Rank rank,
                                                       int iteration) mutable {
    pairings.clear();
    for (int tag = 0; tag < settings.peers; ++tag) {
      const std::uint64_t key = mix(mix(~settings.seed, iteration), tag);
      const Shuffle shuffle{settings.ranks, key};
      // With an odd number of ranks, the one in the last seat sits out.
      if (const int seat = shuffle.seat_of(rank) ^ 1; seat < settings.ranks) {
        pairings.push_back({shuffle.rank_at(seat), tag, key});
      }
    }
    const auto size_from = [&](Rank sender, const Pairing& pairing) {
      return Bytes{mix(~pairing.key, sender) % (2 * count(settings.size) + 1)};
    };
    script.compute();
    for (const Pairing& pairing : pairings) {
      script.irecv(pairing.partner, pairing.tag, size_from(pairing.partner, pairing));
    }
    for (const Pairing& pairing : pairings) {
      script.isend(pairing.partner, pairing.tag, size_from(rank, pairing));
    }
    script.waitall();
  };
}

}  // namespace gapsim::workloads
