#include "tests/sim/mpi/collectives/executor.hpp"

#include <fmt/core.h>

#include <map>

namespace gapsim::test {
namespace {

using enum Operation;

std::size_t table_index(Operation operation) {
  return static_cast<std::size_t>(operation) - static_cast<std::size_t>(barrier);
}

std::vector<std::int64_t> values_of(const Case& test, int rank) {
  std::vector<std::int64_t> values;
  const auto add = [&](Case::Group group, auto elements_of) {
    for (int member = group.first; member < group.first + group.size; ++member) {
      values.push_back(std::int64_t{elements_of(member)} * test.element_size);
    }
  };
  const bool listed_at_root = test.operation == gatherv || test.operation == scatterv;
  if (test.operation == allgatherv || (listed_at_root && rank == test.root)) {
    add(test.others(rank), [&](int peer) { return test.block(peer); });
  } else if (test.operation == alltoallv) {
    add(test.others(rank), [&](int peer) { return test.block(rank, peer); });
    add(test.others(rank), [&](int peer) { return test.block(peer, rank); });
  } else if (test.operation == reduce_scatter) {
    add(test.own(rank), [&](int member) { return test.result_block(member); });
  }
  return values;
}

int elements_of(const Case& test, int rank) {
  switch (test.operation) {
    case barrier:
    case alltoallv:
    case reduce_scatter:
      return 0;
    case gatherv:
    case scatterv:
    case allgatherv:
      return test.block(rank);
    case reduce_scatter_block:
      return test.result_block(rank);
    default:
      return test.elements;
  }
}

/// A rank's actions, with ranks for peers.
std::vector<Action> actions_of(const Case& test, int rank, const CollectiveRules& rules) {
  const Case::Group own = test.own(rank);
  const auto position = [&](int member) { return (member - own.first + test.ranks) % test.ranks; };
  const bool sees_root = rank == test.root || test.others(rank).holds(test.root);
  const std::vector<std::int64_t> values = values_of(test, rank);
  const auto element_size = static_cast<std::uint64_t>(test.element_size);
  std::vector<Action> actions =
      unfold_whole({.operation = test.operation,
                    .size = own.size,
                    .remote_size = test.ranks - own.size,
                    .self = position(rank),
                    .root = is_rooted(test.operation) && sees_root ? position(test.root) : -1,
                    .first_group = own.first == 0,
                    .non_blocking = test.non_blocking,
                    .flags = test.flags,
                    .bytes = Bytes{element_size * elements_of(test, rank)},
                    .element_size = element_size,
                    .values = values,
                    .rules = &rules},
                   rules);
  for (Action& action : actions) {
    const bool exists = action.peer >= 0 && action.peer < test.ranks;
    action.peer = exists ? (action.peer + own.first) % test.ranks : -1;
  }
  return actions;
}

class Executor {
 public:
  Executor(const Case& test, const CollectiveRules& rules) : ranks_(test.ranks) {
    result_.traffic.resize(ranks_.size() * ranks_.size());
    result_.heard_from.resize(ranks_.size());
    result_.combined.resize(ranks_.size());
    for (int rank = 0; rank < test.ranks; ++rank) {
      ranks_[rank].actions = actions_of(test, rank, rules);
      result_.heard_from[rank].set(rank);
      ready_.push_back(rank);
    }
  }

  Execution run() {
    while (!ready_.empty() && result_.fault.empty()) {
      const int rank = ready_.back();
      ready_.pop_back();
      while (step(rank)) {
      }
    }
    for (std::size_t rank = 0; rank < ranks_.size() && result_.fault.empty(); ++rank) {
      const State& state = ranks_[rank];
      if (state.next < state.actions.size() || state.sending || state.unwaited) {
        result_.fault = fmt::format("rank {} is unfinished at action {}", rank, state.next);
      }
    }
    return std::move(result_);
  }

 private:
  struct State {
    std::vector<Action> actions;
    std::size_t next = 0;
    int pending = 0;
    std::uint64_t sent = 0;
    bool sending = false;
    bool unwaited = false;
    RankSet arrived;  ///< Counts as heard at the next wait.
  };
  struct Posted {
    Action action;
    RankSet content;
  };

  bool step(int rank) {
    State& state = ranks_[rank];
    if (state.sending || state.next == state.actions.size() || !result_.fault.empty()) {
      return false;
    }
    const Action action = state.actions[state.next];
    if (action.kind == Action::Kind::wait) {
      if (state.pending > 0) {
        return false;
      }
      state.unwaited = false;
      result_.heard_from[rank] |= state.arrived;
    } else if (action.kind == Action::Kind::combine) {
      result_.combined[rank] += count(action.bytes);
    } else if (action.peer < 0 || action.peer == rank) {
      result_.fault = fmt::format("rank {} has an impossible peer", rank);
    } else {
      post(rank, action);
    }
    ++state.next;
    return true;
  }

  void post(int rank, const Action& action) {
    State& state = ranks_[rank];
    state.sending = action.kind == Action::Kind::send;
    state.unwaited |= !state.sending;
    state.pending += state.sending ? 0 : 1;
    const Posted posted{action, result_.heard_from[rank]};
    const bool receives = action.kind == Action::Kind::irecv;
    const std::size_t pair =
        receives ? action.peer * ranks_.size() + rank : rank * ranks_.size() + action.peer;
    if (!receives) {
      result_.traffic[pair].add(count(action.bytes), ++state.sent);
    }
    const auto oldest = unmatched_.lower_bound(pair);
    if (oldest == unmatched_.end() || oldest->first != pair ||
        (oldest->second.action.kind == Action::Kind::irecv) == receives) {
      unmatched_.emplace(pair, posted);
      return;
    }
    deliver(receives ? oldest->second : posted, receives ? action : oldest->second.action);
    unmatched_.erase(oldest);
    ready_.push_back(action.peer);
  }

  void deliver(const Posted& send, const Action& receive) {
    const int from = receive.peer;
    const int to = send.action.peer;
    if (send.action.bytes != receive.bytes) {
      result_.fault = fmt::format("rank {} sends {} bytes, and rank {} expects {}", from,
                                  count(send.action.bytes), to, count(receive.bytes));
    }
    ranks_[to].arrived |= send.content;
    --ranks_[to].pending;
    if (send.action.kind == Action::Kind::send) {
      ranks_[from].sending = false;
    } else {
      --ranks_[from].pending;
    }
  }

  std::vector<State> ranks_;
  std::vector<int> ready_;
  std::multimap<std::size_t, Posted> unmatched_;  ///< By sender and receiver, in order of posting.
  Execution result_;
};

}  // namespace

Execution execute(const Case& test, const CollectiveRules& rules) {
  return Executor{test, rules}.run();
}

std::vector<Action> unfold_whole(const Collective& call, const CollectiveRules& rules) {
  const Unfold unfold = select_algorithm(rules, call);
  std::vector<Action> all;
  for (std::int64_t first = 0;;) {
    std::vector<Action> window;
    Schedule schedule{window, first};
    unfold(call, schedule);
    all.insert(all.end(), window.begin(), window.end());
    if (schedule.finished()) {
      return all;
    }
    first = schedule.next_round();
  }
}

CollectiveRules preset(std::string_view name) {
  return {.preset = &*std::ranges::find(collective_presets(), name, &CollectivePreset::name)};
}

CollectiveRules forcing(CollectiveRules rules, const Algorithm& algorithm, int segment) {
  rules.overrides[table_index(algorithm.operation)] = {
      {.algorithm = static_cast<AlgorithmId>(&algorithm - algorithms().data()),
       .segment = static_cast<Bytes>(segment)}};
  return rules;
}

std::vector<Operation> chosen_operations() {
  std::vector<Operation> all;
  for (auto code = static_cast<int>(barrier); code <= static_cast<int>(exscan); ++code) {
    all.push_back(static_cast<Operation>(code));
  }
  return all;
}

bool is_rooted(Operation operation) {
  return (operation >= bcast && operation <= scatterv) || operation == reduce;
}

bool is_reduction(Operation operation) { return operation >= reduce && operation <= exscan; }

std::string describe(const Case& test) {
  return fmt::format(
      "{}{} on {} ranks (first group {}), {} elements of {} bytes, root {}, flags {}, forced {}, "
      "segment {}",
      test.non_blocking ? "non-blocking " : "",
      test.operation == agree ? "agree" : collective_names[table_index(test.operation)], test.ranks,
      test.first_group, test.elements, test.element_size, test.root, static_cast<int>(test.flags),
      test.forced, test.segment);
}

}  // namespace gapsim::test
