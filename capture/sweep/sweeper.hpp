#pragma once

#include <span>
#include <vector>

#include "capture/sweep/column.hpp"
#include "capture/sweep/quadrature.hpp"

namespace gapsim::sweep {

/// Carries particles from a known source through the box, by Koch, Baker and Alcouffe's pipeline.
/// A cell needs the flux on its three upwind faces, so work spreads from a corner as a wavefront:
/// a rank receives the x and y faces of a block of z-planes and directions, solves the block, and
/// sends its downwind faces on.
class Sweeper {
 public:
  Sweeper(const Options& options, const Column& column);

  /// Sets each cell's scalar flux. Returns the particles that leave the box through this column.
  double sweep(std::span<const double> source, std::span<double> flux);

 private:
  /// For each axis, whether the flow is towards higher cells.
  using Octant = std::array<bool, 3>;
  struct Stage {
    Octant octant;
    std::span<const Direction> directions;
    int first_plane = 0;  ///< Counted from the upwind end.
    int planes = 0;
  };

  void sweep_directions(Octant octant, std::span<const Direction> directions);
  void receive_face(const Stage& stage, int axis);
  void solve(const Stage& stage, std::size_t angle);
  void send_face(const Stage& stage, int axis);
  void count_leakage(std::span<const Direction> directions, int axis);

  const Options& options_;
  const Column& column_;
  std::vector<Direction> directions_;
  std::span<const double> source_;
  std::span<double> flux_;
  /// The angular flux on the stage's faces normal to x, y and z, direction by direction. Solving
  /// turns what enters into what leaves, in place.
  std::array<std::vector<double>, 3> faces_;
  double leakage_ = 0;
};

}  // namespace gapsim::sweep
