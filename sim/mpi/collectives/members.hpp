// Arithmetic on the positions of members.

#pragma once

#include <bit>

#include "sim/mpi/collectives/collective.hpp"

namespace gapsim::collectives {

constexpr int floor_log2(int n) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(n))) - 1;
}
constexpr int ceil_log2(int n) { return floor_log2(n - 1) + 1; }
constexpr bool is_power_of_two(int n) { return std::has_single_bit(static_cast<unsigned>(n)); }
/// The first of the aligned group of `width`, a power of two, that holds `position`.
constexpr int group_start(int position, int width) { return position & -width; }

/// Brings a position that is less than one turn out of range back onto the ring.
inline int wrap(const Collective& c, int position) {
  if (position < 0) {
    return position + c.size;
  }
  return position < c.size ? position : position - c.size;
}
inline int ahead(const Collective& c, int distance) { return wrap(c, c.self + distance); }
inline int behind(const Collective& c, int distance) { return wrap(c, c.self - distance); }

/// Rooted algorithms count places from the root.
inline int own_place(const Collective& c) { return behind(c, c.root); }
inline int at_place(const Collective& c, int place) { return wrap(c, place + c.root); }

/// The k-th member in order, leaving out the caller.
inline int other(const Collective& c, int k) { return k < c.self ? k : k + 1; }

/// Fits any number of members onto a hypercube: the first few pair up, and one of each pair takes
/// the corner for both.
class Hypercube {
 public:
  enum class Kept : std::uint8_t { even, odd };

  Hypercube(const Collective& c, Kept kept)
      : dimensions_{floor_log2(c.size)},
        pairs_{c.size - (1 << dimensions_)},
        parity_{kept == Kept::odd ? 1 : 0},
        self_{c.self} {}

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] int corners() const { return 1 << dimensions_; }
  [[nodiscard]] bool is_shared(int corner) const { return corner < pairs_; }
  [[nodiscard]] int corner_of(int member) const {
    return member < 2 * pairs_ ? member / 2 : member - pairs_;
  }
  [[nodiscard]] int first_member(int corner) const { return corner + std::min(corner, pairs_); }
  [[nodiscard]] int holder(int corner) const {
    return first_member(corner) + (is_shared(corner) ? parity_ : 0);
  }

  // The caller's own part.
  [[nodiscard]] int corner() const { return corner_of(self_); }
  [[nodiscard]] bool paired() const { return is_shared(corner()); }
  [[nodiscard]] int partner() const { return self_ ^ 1; }
  [[nodiscard]] bool sits_out() const { return holder(corner()) != self_; }
  /// How many exchanges it takes part in.
  [[nodiscard]] int steps() const { return sits_out() ? 0 : dimensions_; }
  [[nodiscard]] int across(int dimension) const { return holder(corner() ^ (1 << dimension)); }

 private:
  int dimensions_;
  int pairs_;
  int parity_;
  int self_;
};

}  // namespace gapsim::collectives
