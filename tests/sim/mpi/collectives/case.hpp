#pragma once

#include <cstdint>

#include "sim/trace/format/call.hpp"

namespace gapsim::test {

/// One collective call of all ranks. The tests unfold it, and the observer runs it on real MPI.
struct Case {
  Operation operation = Operation::barrier;
  int ranks = 2;
  int elements = 1;  ///< Of the buffer or a block; the v forms vary around it.
  int element_size = 1;
  int root = 0;
  Flag flags = Flag::none;
  bool non_blocking = false;
  int first_group = 0;  ///< On an intercommunicator, how many of the lowest ranks form one side.
  int forced = 0;       ///< Open MPI's number of an algorithm.
  int segment = 0;      ///< In bytes, for the forced algorithm.

  /// A member's block in the v forms. Some are empty.
  [[nodiscard]] int block(int member) const { return elements * ((member + 1) % 3); }
  /// What one rank sends another in an alltoallv; symmetric if in place, as MPI demands.
  [[nodiscard]] int block(int from, int to) const {
    return block(has(flags, Flag::in_place) ? from + to : 2 * from + to);
  }
  /// A rank's block in a reduce-scatter; the two sides' blocks must have the same sum.
  [[nodiscard]] int result_block(int rank) const {
    if (first_group > 0) {
      return elements * others(rank).size;
    }
    return operation == Operation::reduce_scatter ? block(rank) : elements;
  }

  struct Group {
    int first = 0;
    int size = 0;

    [[nodiscard]] bool holds(int rank) const { return rank >= first && rank < first + size; }
  };
  [[nodiscard]] Group own(int rank) const {
    return rank < first_group ? Group{0, first_group} : Group{first_group, ranks - first_group};
  }
  /// Those with whom a rank exchanges data: the remote group if there is one.
  [[nodiscard]] Group others(int rank) const { return own(rank < first_group ? first_group : 0); }
};

/// What one rank sent another.
struct Traffic {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::uint64_t order = 0;  ///< A checksum of where each message stands among all of its sender's.

  void add(std::uint64_t size, std::uint64_t position) {
    ++messages;
    bytes += size;
    order += position * (size + 1);
  }

  friend bool operator==(const Traffic&, const Traffic&) = default;
};

}  // namespace gapsim::test
