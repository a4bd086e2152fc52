// How buffers divide: into the members' blocks, or between elements.

#pragma once

#include "sim/mpi/collectives/members.hpp"

namespace gapsim::collectives {

inline bool commutes(const Collective& c) { return !has(c.flags, Flag::non_commutative); }

/// Whether the call's values give each block's size.
inline bool has_uneven_blocks(const Collective& c) {
  using enum Operation;
  return c.operation == gatherv || c.operation == scatterv || c.operation == allgatherv ||
         c.operation == alltoallv || c.operation == reduce_scatter;
}

/// A member's block, for the forms with equal blocks and the v forms alike.
inline Bytes block(const Collective& c, int member) {
  return has_uneven_blocks(c) ? static_cast<Bytes>(c.values[static_cast<std::size_t>(member)])
                              : c.bytes;
}

/// The blocks of `members` members from `first` on, around the ring.
inline Bytes blocks(const Collective& c, int first, int members) {
  if (!has_uneven_blocks(c)) {
    return c.bytes * static_cast<std::uint64_t>(members);
  }
  Bytes sum{};
  for (int k = 0; k < members; ++k) {
    sum += block(c, wrap(c, first + k));
  }
  return sum;
}
inline Bytes all_blocks(const Collective& c) { return blocks(c, 0, c.size); }

/// The blocks of the members at `corners` corners from `first` on.
inline Bytes corner_blocks(const Collective& c, const Hypercube& cube, int first, int corners) {
  const int member = cube.first_member(first);
  return blocks(c, member, cube.first_member(first + corners) - member);
}

/// In an alltoall, what the caller receives from `member`; block() is what it sends.
inline Bytes incoming_block(const Collective& c, int member) {
  return block(c, static_cast<int>(c.values.size() / 2) + member);
}

/// A buffer that splits only between elements.
struct Elements {
  std::int64_t number = 0;
  Bytes each{};

  constexpr Elements(std::int64_t elements, Bytes size) : number{elements}, each{size} {}
  explicit Elements(const Collective& c)
      : each{c.element_size != 0 && count(c.bytes) % c.element_size == 0 ? c.element_size : 1} {
    number = static_cast<std::int64_t>(count(c.bytes) / count(each));
  }

  [[nodiscard]] Bytes bytes() const { return each * static_cast<std::uint64_t>(number); }
  [[nodiscard]] bool fewer_than(int members) const { return number < members; }
  [[nodiscard]] Elements first(std::int64_t elements) const {
    return {std::clamp<std::int64_t>(elements, 0, number), each};
  }
  [[nodiscard]] Elements after(std::int64_t elements) const { return first(number - elements); }
  /// The k-th of `parts` that differ by one element at most, the larger first.
  [[nodiscard]] Elements share(std::int64_t k, std::int64_t parts) const {
    return {number / parts + (k < number % parts ? 1 : 0), each};
  }
  /// The elements that come nearest to `segment`; all of them if it holds none.
  [[nodiscard]] std::int64_t per_segment(Bytes segment) const {
    if (segment < each || segment >= bytes()) {
      return number;
    }
    return static_cast<std::int64_t>((count(segment) + (count(each) - 1) / 2) / count(each));
  }
};

/// A buffer cut into equal segments and a remainder.
class Segments {
 public:
  Segments(Bytes whole, Bytes segment) : whole_{whole}, segment_{segment} {}
  /// Between the elements of the call's buffer, near `wanted`; zero leaves it whole.
  Segments(const Collective& c, Bytes wanted) : Segments{c.bytes, c.bytes} {
    if (wanted != 0_B) {
      const Elements buffer{c};
      segment_ = buffer.first(buffer.per_segment(wanted)).bytes();
    }
  }

  [[nodiscard]] std::int64_t number() const {
    return whole_ <= segment_
               ? 1
               : static_cast<std::int64_t>((count(whole_) - 1) / count(segment_)) + 1;
  }
  [[nodiscard]] Bytes operator[](int k) const {
    return std::min(segment_, whole_ - segment_ * static_cast<std::uint64_t>(k));
  }

 private:
  Bytes whole_;
  Bytes segment_;
};

}  // namespace gapsim::collectives
