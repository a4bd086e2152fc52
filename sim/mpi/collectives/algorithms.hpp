// What an algorithm's file includes. There, `c` is the call and `s` its schedule. Costs are for P
// members and n bytes, with a the time of an empty message, b that of a byte, and r that of
// combining a byte; lg P is the base-2 logarithm rounded up.

#pragma once

#include "sim/mpi/collectives/blocks.hpp"
#include "sim/mpi/collectives/members.hpp"
#include "sim/mpi/collectives/steps.hpp"
#include "sim/mpi/collectives/trees.hpp"
#include "sim/platform/collective_algorithms.hpp"

namespace gapsim::collectives {

#define GAPSIM_DECLARE(operation, name, number, function) \
  void function(const Collective& c, Schedule& s);
GAPSIM_COLLECTIVE_ALGORITHMS(GAPSIM_DECLARE)
#undef GAPSIM_DECLARE

// No rule chooses these.
void agree(const Collective& c, Schedule& s);
void alltoall_in_place(const Collective& c, Schedule& s);
void between_groups(const Collective& c, Schedule& s);

/// Runs a collective that is part of another, by the algorithm that the rules give it.
void unfold_selected(const Collective& c, Schedule& s);
/// What the call's rule asks for; zero for whole messages.
Bytes segment_size(const Collective& c);

/// A part of `c` within its own group, rooted at member 0.
inline Collective part(Collective c, Operation operation, Bytes bytes) {
  c.operation = operation;
  c.remote_size = 0;
  c.root = 0;
  c.flags = commutes(c) ? Flag::none : Flag::non_commutative;
  c.bytes = bytes;
  return c;
}

/// The part of a reduce-scatter that hands out the blocks from member 0.
inline Collective final_scatter(const Collective& c) {
  return part(c, has_uneven_blocks(c) ? Operation::scatterv : Operation::scatter, block(c, c.self));
}

/// The allreduce that stands in for a barrier or an agreement.
inline Collective of_one_integer(Collective c) {
  c.operation = Operation::allreduce;
  c.bytes = 4_B;
  c.element_size = count(c.bytes);
  return c;
}

inline Collective as_bytes(Collective c) {
  c.element_size = 1;
  return c;
}

/// Open MPI broadcasts blocks of differing sizes as one indexed datatype, which never splits.
inline Collective as_one_element(Collective c) {
  c.element_size = count(c.bytes);
  return c;
}

}  // namespace gapsim::collectives
