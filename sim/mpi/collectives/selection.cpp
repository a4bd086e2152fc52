#include "sim/mpi/collectives/selection.hpp"

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim {
namespace {

using namespace collectives;

#define GAPSIM_ENTRY(operation, name, number, function) \
  {Operation::operation, name, number, function},
constexpr Algorithm registry[]{GAPSIM_COLLECTIVE_ALGORITHMS(GAPSIM_ENTRY)};
#undef GAPSIM_ENTRY

constexpr std::size_t table_index(Operation operation) {
  return static_cast<std::size_t>(operation) - static_cast<std::size_t>(Operation::barrier);
}

#define GAPSIM_CHECK(operation, name, number, function) \
  static_assert(find_collective(#operation) == table_index(Operation::operation));
GAPSIM_COLLECTIVE_ALGORITHMS(GAPSIM_CHECK)
#undef GAPSIM_CHECK

void do_nothing(const Collective& /*call*/, Schedule& /*schedule*/) {}

/// The size on which all members agree; empty if they know only their own.
std::optional<Bytes> common_size(const Collective& call) {
  switch (call.operation) {
    case Operation::barrier:
    case Operation::gatherv:
    case Operation::scatterv:
    case Operation::alltoallv:
      return std::nullopt;
    case Operation::allgatherv:
    case Operation::reduce_scatter:
      return all_blocks(call);
    default:
      return call.bytes;
  }
}

bool meets(const Collective& call, Bytes size, CollectiveRule::Only condition) {
  using enum CollectiveRule::Only;
  switch (condition) {
    case any:
      return true;
    case blocking_call:
      return !call.non_blocking;
    case non_blocking_call:
      return call.non_blocking;
    case non_commutative:
      return !commutes(call);
    case in_place:
      return has(call.flags, Flag::in_place);
    case power_of_two:
      return is_power_of_two(call.size);
    case few_elements:
      return Elements{part(call, call.operation, size)}.fewer_than(1 << floor_log2(call.size));
  }
  return false;
}

const CollectiveRule& rule_for_size(const CollectiveRules& rules, const Collective& call,
                                    Bytes size) {
  const auto members = static_cast<std::uint64_t>(call.size);
  if (call.operation == Operation::allgatherv) {
    size = Bytes{count(size) / members};
  }
  const auto fits = [&](const CollectiveRule& rule) {
    return call.size < rule.ranks_below && size < rule.size_below &&
           size * members < rule.total_below && meets(call, size, rule.only);
  };
  const std::size_t index = table_index(call.operation);
  for (const RuleTable* table : {&rules.overrides, &rules.preset->rules}) {
    for (const CollectiveRule& rule : (*table)[index]) {
      if (fits(rule)) {
        return rule;
      }
    }
  }
  return rules.preset->rules[index].back();
}

const CollectiveRules& rules_of(const Collective& call) {
  static const CollectiveRules textbook;
  return call.rules != nullptr ? *call.rules : textbook;
}

}  // namespace

std::span<const Algorithm> algorithms() { return registry; }

const CollectiveRule& matching_rule(const CollectiveRules& rules, const Collective& call) {
  return rule_for_size(rules, call, common_size(call).value_or(0_B));
}

Unfold select_algorithm(const CollectiveRules& rules, const Collective& call) {
  if (call.operation == Operation::agree) {
    return agree;
  }
  if (call.remote_size > 0) {
    return between_groups;
  }
  const std::optional<Bytes> size = common_size(call);
  if (call.size < 2 || size == 0_B) {
    return do_nothing;
  }
  if (has(call.flags, Flag::in_place) &&
      (call.operation == Operation::alltoall || call.operation == Operation::alltoallv)) {
    return alltoall_in_place;
  }
  return registry[rule_for_size(rules, call, size.value_or(0_B)).algorithm].unfold;
}

void collectives::unfold_selected(const Collective& c, Schedule& s) {
  select_algorithm(rules_of(c), c)(c, s);
}

Bytes collectives::segment_size(const Collective& c) {
  return matching_rule(rules_of(c), c).segment;
}

}  // namespace gapsim
