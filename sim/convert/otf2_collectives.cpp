#include "sim/convert/otf2_collectives.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace gapsim::formats::otf2 {
namespace {

using Pair = std::pair<OTF2_CollectiveOp, Operation>;
constexpr auto equivalents = std::to_array<Pair>({
    {OTF2_COLLECTIVE_OP_BARRIER, Operation::barrier},
    {OTF2_COLLECTIVE_OP_BCAST, Operation::bcast},
    {OTF2_COLLECTIVE_OP_GATHER, Operation::gather},
    {OTF2_COLLECTIVE_OP_GATHERV, Operation::gatherv},
    {OTF2_COLLECTIVE_OP_SCATTER, Operation::scatter},
    {OTF2_COLLECTIVE_OP_SCATTERV, Operation::scatterv},
    {OTF2_COLLECTIVE_OP_ALLGATHER, Operation::allgather},
    {OTF2_COLLECTIVE_OP_ALLGATHERV, Operation::allgatherv},
    {OTF2_COLLECTIVE_OP_ALLTOALL, Operation::alltoall},
    {OTF2_COLLECTIVE_OP_ALLTOALLV, Operation::alltoallv},
    {OTF2_COLLECTIVE_OP_ALLTOALLW, Operation::alltoallv},
    {OTF2_COLLECTIVE_OP_ALLREDUCE, Operation::allreduce},
    {OTF2_COLLECTIVE_OP_REDUCE, Operation::reduce},
    {OTF2_COLLECTIVE_OP_REDUCE_SCATTER, Operation::reduce_scatter},
    {OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, Operation::reduce_scatter_block},
    {OTF2_COLLECTIVE_OP_SCAN, Operation::scan},
    {OTF2_COLLECTIVE_OP_EXSCAN, Operation::exscan},
    {OTF2_COLLECTIVE_OP_CREATE_HANDLE, Operation::agree},
    {OTF2_COLLECTIVE_OP_DESTROY_HANDLE, Operation::local},
});

/// The caller's own block. A root that works in place has none, and counts only the others'.
std::uint64_t own_block(Operation operation, const Totals& totals, std::uint64_t members,
                        bool eztrace) {
  const std::uint64_t sent = count(totals.sent);
  const std::uint64_t received = count(totals.received);
  const std::uint64_t others = std::max<std::uint64_t>(members - 1, 1);
  const std::uint64_t copies = eztrace ? 1 : members;
  switch (operation) {
    case Operation::gather:
    case Operation::reduce:
      return sent != 0 ? sent : received / (eztrace ? 1 : others);
    case Operation::bcast:
    case Operation::scatter:
      return received != 0 ? received : sent / (eztrace ? 1 : others);
    case Operation::gatherv:
      return sent;
    case Operation::scatterv:
      return received;
    case Operation::allgatherv:
      return sent / copies;
    case Operation::reduce_scatter:
      return received / members;
    case Operation::scan:
      return eztrace ? sent : (sent + received) / (members + 1);
    case Operation::exscan:
      return eztrace ? sent : (sent + received) / others;
    case Operation::alltoallv:
      return 0;
    default:
      return received / copies;
  }
}

/// Spreads each member's total over the others in proportion to what they receive.
std::vector<std::int64_t> spread(std::span<const Totals> all, std::size_t position) {
  double whole = 0;
  for (const Totals& member : all) {
    whole += static_cast<double>(count(member.received));
  }
  const auto block = [&](const Totals& from, const Totals& to) {
    return static_cast<std::int64_t>(static_cast<double>(count(from.sent)) *
                                     static_cast<double>(count(to.received)) /
                                     std::max(whole, 1.0));
  };
  std::vector<std::int64_t> blocks(2 * all.size());
  for (std::size_t other = 0; other < all.size(); ++other) {
    blocks[other] = block(all[position], all[other]);
    blocks[all.size() + other] = block(all[other], all[position]);
  }
  return blocks;
}

Bytes sum(std::span<const std::int64_t> blocks) {
  return static_cast<Bytes>(std::accumulate(blocks.begin(), blocks.end(), std::int64_t{0}));
}

}  // namespace

Operation operation_of(OTF2_CollectiveOp collective) {
  const auto* const found = std::ranges::find(equivalents, collective, &Pair::first);
  return found == equivalents.end() ? Operation::unmodelled : found->second;
}

std::optional<OTF2_CollectiveOp> collective_of(Operation operation) {
  const auto* const found = std::ranges::find(equivalents, operation, &Pair::second);
  return found == equivalents.end() ? std::nullopt : std::optional{found->first};
}

bool has_uneven_blocks(Operation operation) {
  return operation == Operation::gatherv || operation == Operation::scatterv ||
         operation == Operation::allgatherv || operation == Operation::alltoallv ||
         operation == Operation::reduce_scatter;
}

std::vector<std::int64_t> set_sizes(Call& call, const Event& event, Rank rank,
                                    std::span<const Totals> all, bool eztrace) {
  const auto block_of = [&](const Totals& totals) {
    return own_block(call.operation, totals, event.comm->size(), eztrace);
  };
  call.bytes = Bytes{block_of({event.sent, event.received})};
  if (call.operation == Operation::alltoallv) {
    return spread(all, event.comm->position_of(rank));
  }
  if (call.operation == Operation::reduce_scatter) {
    call.bytes = 0_B;
  }
  std::vector<std::int64_t> blocks;
  if (call.peer == rank || call.peer == no_rank) {
    for (const Totals& member : all) {
      blocks.push_back(static_cast<std::int64_t>(block_of(member)));
    }
  }
  return blocks;
}

Totals totals_of(const Call& call, Rank rank, const Membership& view) {
  const auto members = static_cast<std::uint64_t>(view.size());
  const auto before = static_cast<std::uint64_t>(view.position);
  const Bytes own = call.bytes;
  const Bytes at_root = call.peer != rank                   ? 0_B
                        : has_uneven_blocks(call.operation) ? sum(call.values)
                                                            : own * members;
  switch (call.operation) {
    case Operation::bcast:
    case Operation::scatter:
    case Operation::scatterv:
      return {at_root, own};
    case Operation::gather:
    case Operation::gatherv:
    case Operation::reduce:
      return {own, at_root};
    case Operation::allgatherv:
      return {own * members, sum(call.values)};
    case Operation::alltoallv:
      return {sum(call.values.first(call.values.size() / 2)),
              sum(call.values.last(call.values.size() / 2))};
    case Operation::reduce_scatter:
      return {sum(call.values), static_cast<Bytes>(call.values[before]) * members};
    case Operation::scan:
      return {own * (members - before), own * (before + 1)};
    case Operation::exscan:
      return {own * (members - before - 1), own * before};
    default:
      return {own * members, own * members};
  }
}

}  // namespace gapsim::formats::otf2
