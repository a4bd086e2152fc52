#include "capture/pmpi/timeline/context.hpp"

#include <numeric>

namespace gapsim::pmpi {
namespace {

/// The finaliser of SplitMix64, in which every bit of the input reaches every bit of the result.
std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash += value + 0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 30U)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27U)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31U);
}

std::uint64_t hash_of(const std::vector<Rank>& group) {
  return std::accumulate(group.begin(), group.end(), std::uint64_t{0}, mix);
}

}  // namespace

CommunicatorId ContextNames::next(const Communicator& made, std::uint64_t origin) {
  // A sum, because the two sides of an intercommunicator see its groups the other way round.
  const std::uint64_t kind =
      mix(hash_of(made.members) + hash_of(made.remote_members), mix(0, origin));
  constexpr std::uint64_t neither_world_nor_self = 2;
  return CommunicatorId{mix(kind, made_before_[kind]++) | neither_world_nor_self};
}

}  // namespace gapsim::pmpi
