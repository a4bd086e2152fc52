// Steps that several algorithms share.

#pragma once

#include "sim/mpi/collectives/blocks.hpp"

namespace gapsim::collectives {

// Within a round.

inline void receive(Schedule& s, int from, Bytes size) {
  s.irecv(from, size);
  s.wait();
}

inline void receive_and_combine(Schedule& s, int from, Bytes size) {
  receive(s, from, size);
  s.combine(size);
}

inline void isend_unless_empty(Schedule& s, int to, Bytes size) {
  if (size != 0_B) {
    s.isend(to, size);
  }
}

inline void irecv_unless_empty(Schedule& s, int from, Bytes size) {
  if (size != 0_B) {
    s.irecv(from, size);
  }
}

/// Posts in Open MPI's order, which differs between blocking and non-blocking collectives.
inline void sendrecv(const Collective& c, Schedule& s, int to, Bytes out, int from, Bytes in) {
  if (c.non_blocking) {
    s.isend(to, out);
    s.irecv(from, in);
  } else {
    s.irecv(from, in);
    s.send(to, out);
  }
  s.wait();
}

inline void trade(const Collective& c, Schedule& s, int peer, Bytes out, Bytes in) {
  sendrecv(c, s, peer, out, peer, in);
}

/// One step of recursive doubling between groups of `width` places, counted from `first`. Where
/// the upper group is incomplete, the lower group's members that had a partner pass `size` on to
/// those that had none. Returns whether the caller received it so.
bool relay_to_unpartnered(const Collective& c, Schedule& s, int first, int width, Bytes size);

// Whole rounds.

inline void wait_round(Schedule& s) {
  s.round([&] { s.wait(); });
}

/// The member of each pair that sits out hands its buffer to the other.
void fold_pairs(const Collective& c, Schedule& s, const Hypercube& cube);
/// And receives the result from it.
void unfold_pairs(Schedule& s, const Hypercube& cube, Bytes result);

/// What `corner` still holds of a buffer after halving it in the first `steps` dimensions.
Bytes halved(const Elements& buffer, int corner, int steps);
/// The first half of Rabenseifner's algorithms: leaves each corner with its part of the result.
void reduce_by_halving(const Collective& c, Schedule& s, const Hypercube& cube);

/// Round `step` of the P that pass blocks around the ring, from block `first` backwards. Each block
/// is combined with the caller's own before it moves on; size_of(member) gives its size.
template <class SizeOf>
void reduce_around_ring(const Collective& c, Schedule& s, int step, int first, SizeOf size_of) {
  const Bytes out = size_of(wrap(c, first - step));
  if (step > 0) {
    s.wait();
  }
  if (step < c.size - 1) {
    s.irecv(behind(c, 1), size_of(wrap(c, first - step - 1)));
  }
  if (step > 0) {
    s.combine(out);
  }
  if (step < c.size - 1) {
    s.send(ahead(c, 1), out);
  }
}

/// P - 1 rounds that pass every block around the ring, starting with block `first`.
template <class SizeOf>
void gather_around_ring(const Collective& c, Schedule& s, int first, SizeOf size_of) {
  s.rounds(c.size - 1, [&](int k) {
    sendrecv(c, s, ahead(c, 1), size_of(wrap(c, first - k)), behind(c, 1),
             size_of(wrap(c, first - k - 1)));
  });
}

/// A broadcast's buffer, cut into one piece for each place from the root; the last may be empty.
class Pieces {
 public:
  explicit Pieces(const Collective& c)
      : buffer_{c}, piece_{(buffer_.number + c.size - 1) / c.size} {}

  [[nodiscard]] Bytes of(int first, int places) const {
    return buffer_.after(first * piece_).first(places * piece_).bytes();
  }

 private:
  Elements buffer_;
  std::int64_t piece_;
};

/// Gives each member its piece, down a binomial tree.
void scatter_pieces(const Collective& c, Schedule& s, const Pieces& pieces);

}  // namespace gapsim::collectives
