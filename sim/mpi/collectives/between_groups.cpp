// Collectives on intercommunicators, as Open MPI's coll/inter and coll/basic run them. Mostly each
// group works through its member 0, the leader. Blocks of differing sizes cross directly instead,
// since a leader's record does not hold its own group's sizes.

#include "sim/mpi/collectives/algorithms.hpp"

namespace gapsim::collectives {
namespace {

int remote_leader(const Collective& c) { return c.size; }

Bytes remote_blocks(const Collective& c) {
  if (!has_uneven_blocks(c)) {
    return c.bytes * static_cast<std::uint64_t>(c.remote_size);
  }
  Bytes sum{};
  for (int member = 0; member < c.remote_size; ++member) {
    sum += block(c, member);
  }
  return sum;
}

template <class Body>
void leader_round(const Collective& c, Schedule& s, Body body) {
  s.rounds(c.self == 0 ? 1 : 0, [&](int) { body(); });
}

/// Bcast and scatter: the root sends to the other group's leader, which spreads the data.
void spread_from_root(const Collective& c, Schedule& s) {
  const bool whole = c.operation == Operation::bcast;
  if (c.self == c.root) {
    s.round([&] { s.send(remote_leader(c), whole ? c.bytes : remote_blocks(c)); });
    return;
  }
  leader_round(c, s, [&] { receive(s, c.root, whole ? c.bytes : all_blocks(c)); });
  unfold_selected(part(c, c.operation, c.bytes), s);
}

/// Reduce and gather: the reverse.
void collect_for_root(const Collective& c, Schedule& s) {
  const bool whole = c.operation == Operation::reduce;
  if (c.self == c.root) {
    s.round([&] { receive(s, remote_leader(c), whole ? c.bytes : remote_blocks(c)); });
    return;
  }
  unfold_selected(part(c, c.operation, c.bytes), s);
  leader_round(c, s, [&] { s.send(c.root, whole ? c.bytes : all_blocks(c)); });
}

/// Gatherv and scatterv.
void cross_at_root(const Collective& c, Schedule& s) {
  const bool is_root = c.self == c.root;
  const auto post =
      is_root == (c.operation == Operation::scatterv) ? isend_unless_empty : irecv_unless_empty;
  if (is_root) {
    s.rounds(c.remote_size, [&](int k) { post(s, c.size + k, block(c, k)); });
  } else {
    s.round([&] { post(s, c.root, c.bytes); });
  }
  wait_round(s);
}

/// Each group collects its data, the leaders swap them, and each broadcasts what it got.
void swap_through_leaders(const Collective& c, Schedule& s, Operation collect) {
  const Collective own = part(c, collect, c.bytes);
  const bool whole = collect == Operation::reduce;
  const Bytes incoming = whole ? c.bytes : remote_blocks(c);
  unfold_selected(own, s);
  leader_round(c, s,
               [&] { trade(c, s, remote_leader(c), whole ? c.bytes : all_blocks(own), incoming); });
  unfold_selected(part(c, Operation::bcast, incoming), s);
}

void allgatherv_between(const Collective& c, Schedule& s) {
  s.rounds(c.self == 0 ? c.remote_size : 0,
           [&](int k) { irecv_unless_empty(s, c.size + k, block(c, k)); });
  s.round([&] {
    isend_unless_empty(s, remote_leader(c), c.bytes);
    s.wait();
  });
  unfold_selected(as_one_element(part(c, Operation::bcast, remote_blocks(c))), s);
}

void alltoall_between(const Collective& c, Schedule& s) {
  // Only the v form tells a member which of the other group's blocks are empty.
  const bool equal_blocks = c.operation == Operation::alltoall;
  s.rounds(c.remote_size, [&](int k) {
    if (const Bytes size = incoming_block(c, k); equal_blocks || size != 0_B) {
      s.irecv(c.size + k, size);
    }
  });
  s.rounds(c.remote_size, [&](int k) {
    if (const Bytes size = block(c, k); equal_blocks || size != 0_B) {
      s.isend(c.size + k, size);
    }
  });
  wait_round(s);
}

/// Everyone sends its buffer to the other group's leader, which combines and scatters them.
void reduce_scatter_between(const Collective& c, Schedule& s) {
  const Bytes whole = all_blocks(c);
  if (whole == 0_B) {
    return;
  }
  if (c.self == 0) {
    s.round([&] {
      s.isend(remote_leader(c), whole);
      receive(s, remote_leader(c), whole);
    });
    s.rounds(c.remote_size - 1, [&](int k) { receive_and_combine(s, c.size + k + 1, whole); });
  } else {
    s.round([&] { s.send(remote_leader(c), whole); });
  }
  unfold_selected(final_scatter(c), s);
}

void rooted_between(const Collective& c, Schedule& s) {
  using enum Operation;
  if (c.root < 0) {
    return;
  }
  if (c.operation == gatherv || c.operation == scatterv) {
    cross_at_root(c, s);
  } else if (c.bytes != 0_B) {
    (c.operation == bcast || c.operation == scatter ? spread_from_root : collect_for_root)(c, s);
  }
}

}  // namespace

void between_groups(const Collective& c, Schedule& s) {
  using enum Operation;
  switch (c.operation) {
    case bcast:
    case gather:
    case gatherv:
    case scatter:
    case scatterv:
    case reduce:
      return rooted_between(c, s);
    case barrier:
      return swap_through_leaders(of_one_integer(c), s, reduce);
    case allreduce:
      return swap_through_leaders(c, s, reduce);
    case allgather:
      return swap_through_leaders(c, s, gather);
    case allgatherv:
      return allgatherv_between(c, s);
    case alltoall:
    case alltoallv:
      return alltoall_between(c, s);
    case reduce_scatter:
    case reduce_scatter_block:
      return reduce_scatter_between(c, s);
    default:
      return;  // MPI has no scans between groups.
  }
}

}  // namespace gapsim::collectives
