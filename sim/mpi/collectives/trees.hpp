// The trees that broadcasts descend and reductions climb, as seen from one node.

#pragma once

#include <array>

#include "sim/mpi/collectives/steps.hpp"

namespace gapsim::collectives {

class Tree {
 public:
  static constexpr int none = -1;

  int parent = none;

  [[nodiscard]] bool is_root() const { return parent == none; }
  [[nodiscard]] std::span<const int> children() const { return {children_.data(), size_}; }
  void add_child(int child) { children_[size_++] = child; }

  template <class Renumber>
  void renumber(Renumber new_number) {
    parent = is_root() ? none : new_number(parent);
    std::transform(children_.begin(), children_.begin() + size_, children_.begin(), new_number);
  }

 private:
  static constexpr std::size_t max_children = 36;
  static_assert(max_ranks <= 1 << (2 * max_children / 3), "the root of a 4-nomial tree must fit");

  std::array<int, max_children> children_{};
  std::size_t size_ = 0;
};

/// A tree over `size` places with its root at place 0.
using Shape = Tree (*)(int size, int place);

/// One chain through all places.
Tree line_shape(int size, int place);
/// Four chains of consecutive places that hang from the root.
Tree chains_shape(int size, int place);
/// Filled level by level; odd places lie under place 1 and even ones under place 2.
Tree binary_shape(int size, int place);
/// Binomial, with consecutive places in each subtree: the parent lacks the lowest set bit.
Tree binomial_shape(int size, int place);
/// Binomial, with the largest subtree under place 1: the parent lacks the highest set bit.
Tree strided_binomial_shape(int size, int place);
/// As binomial_shape with radix 4, and the farthest children first.
Tree knomial_shape(int size, int place);

/// The caller's node, with places counted from the root around the ring.
Tree rotated(const Collective& c, Shape shape);
/// The caller's node, with `root` and member 0 changing places, as in libnbc.
Tree swapped(const Collective& c, Shape shape, int root);

/// Each segment goes to all children at once, while the next one arrives.
void bcast_down(Schedule& s, const Tree& tree, const Segments& segments);
/// Each segment is combined from the children, `at_once` of which are awaited together, and
/// sent to the parent.
void reduce_up(Schedule& s, const Tree& tree, const Segments& segments, std::size_t at_once);
/// Brings the result of a reduction from the member that holds it to the call's root.
void forward_to_root(const Collective& c, Schedule& s, int holder);

/// How many places the subtree of `place` spans in binomial_shape.
inline int binomial_span(int size, int place) {
  return place == 0 ? size : std::min(place & -place, size - place);
}

/// Blocking sends down binomial_shape, to the farthest child first. size_of(first, places) is what
/// a subtree needs; one that needs nothing gets no message.
template <class SizeOf>
void scatter_down_binomial(const Collective& c, Schedule& s, SizeOf size_of) {
  const int place = own_place(c);
  const int span = binomial_span(c.size, place);
  s.round([&] {
    if (const Bytes size = size_of(place, span); place != 0 && size != 0_B) {
      receive(s, behind(c, place & -place), size);
    }
    for (int distance = (1 << ceil_log2(span)) / 2; distance > 0; distance /= 2) {
      if (const Bytes size = size_of(place + distance, std::min(distance, span - distance));
          size != 0_B) {
        s.send(ahead(c, distance), size);
      }
    }
  });
}

}  // namespace gapsim::collectives
