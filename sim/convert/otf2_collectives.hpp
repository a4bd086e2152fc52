#pragma once

#include <optional>
#include <span>

#include "sim/convert/otf2_archive.hpp"

namespace gapsim::formats::otf2 {

/// All that OTF2 holds of a collective's sizes. Score-P counts a block once for each member that it
/// goes to or comes from, the caller included; EZTrace counts it once.
struct Totals {
  Bytes sent{};
  Bytes received{};
};

/// Operation::local for the freeing of a communicator, and unmodelled for what has no equivalent.
Operation operation_of(OTF2_CollectiveOp collective);
std::optional<OTF2_CollectiveOp> collective_of(Operation operation);

/// Whether its blocks differ, so that only the totals of all members describe it.
bool has_uneven_blocks(Operation operation);

/// Sets the sizes of `call`, and returns its values. `all` is needed for uneven blocks.
std::vector<std::int64_t> set_sizes(Call& call, const Event& event, Rank rank,
                                    std::span<const Totals> all, bool eztrace);

/// As Score-P would count them.
Totals totals_of(const Call& call, Rank rank, const Membership& view);

}  // namespace gapsim::formats::otf2
