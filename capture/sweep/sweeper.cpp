#include "capture/sweep/sweeper.hpp"

#include <mpi.h>

#include <algorithm>
#include <numeric>

namespace gapsim::sweep {

Sweeper::Sweeper(const Options& options, const Column& column)
    : options_{options}, column_{column}, directions_{level_symmetric(options.order)} {}

double Sweeper::sweep(std::span<const double> source, std::span<double> flux) {
  source_ = source;
  flux_ = flux;
  std::ranges::fill(flux, 0);
  leakage_ = 0;
  // z varies fastest: two octants in a row start at one corner, and keep the pipeline full.
  for (int number = 0; number < 8; ++number) {
    const Octant octant{(number & 4) != 0, (number & 2) != 0, (number & 1) != 0};
    for (std::span<const Direction> left = directions_; !left.empty();) {
      const std::size_t block = std::min<std::size_t>(left.size(), options_.angle_block);
      sweep_directions(octant, left.first(block));
      left = left.subspan(block);
    }
  }
  return leakage_;
}

void Sweeper::sweep_directions(Octant octant, std::span<const Direction> directions) {
  const int depth = column_.cells[2];
  faces_[2].assign(directions.size() * column_.index(0, 0, 1), 0);
  for (int plane = 0; plane < depth; plane += options_.k_block) {
    const Stage stage{octant, directions, plane, std::min(options_.k_block, depth - plane)};
    receive_face(stage, 0);
    receive_face(stage, 1);
    for (std::size_t angle = 0; angle < directions.size(); ++angle) {
      solve(stage, angle);
    }
    send_face(stage, 0);
    send_face(stage, 1);
  }
  count_leakage(directions, 2);
}

void Sweeper::receive_face(const Stage& stage, int axis) {
  std::vector<double>& face = faces_[axis];
  face.resize(stage.directions.size() * stage.planes * column_.cells[1 - axis]);
  const int upwind = column_.neighbors[axis][stage.octant[axis] ? 0 : 1];
  if (upwind == MPI_PROC_NULL) {
    std::ranges::fill(face, 0);  // Nothing enters from the vacuum.
  } else {
    MPI_Recv(face.data(), static_cast<int>(face.size()), MPI_DOUBLE, upwind, axis, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
}

void Sweeper::send_face(const Stage& stage, int axis) {
  const int downwind = column_.neighbors[axis][stage.octant[axis] ? 1 : 0];
  if (downwind == MPI_PROC_NULL) {
    count_leakage(stage.directions, axis);
  } else {
    MPI_Send(faces_[axis].data(), static_cast<int>(faces_[axis].size()), MPI_DOUBLE, downwind, axis,
             MPI_COMM_WORLD);
  }
}

// Diamond differencing takes a cell's flux as the mean of opposite faces. Its balance, with unit
// cross-section and c = 2 cosine / width, is then  psi = (source + sum c in) / (1 + sum c).
void Sweeper::solve(const Stage& stage, std::size_t angle) {
  const Direction& direction = stage.directions[angle];
  std::array<double, 3> c{};
  std::ranges::transform(direction.cosines, c.begin(),
                         [&](double cosine) { return 2 * cosine / options_.cell_width; });
  const double inverse = 1 / (1 + c[0] + c[1] + c[2]);
  const auto along = [&](int axis, int step) {
    return stage.octant[axis] ? step : column_.cells[axis] - 1 - step;
  };
  const auto [width, height, depth] = column_.cells;

  for (int plane = 0; plane < stage.planes; ++plane) {
    const std::size_t slice = angle * stage.planes + plane;
    double* const y_face = &faces_[1][slice * width];
    for (int row = 0; row < height; ++row) {
      const int j = along(1, row);
      const std::size_t cells = column_.index(0, j, along(2, stage.first_plane + plane));
      double* const z_face = &faces_[2][(angle * height + j) * width];
      double x_face = faces_[0][slice * height + j];
      for (int step = 0; step < width; ++step) {
        const int i = along(0, step);
        const double psi =
            (source_[cells + i] + c[1] * y_face[i] + c[2] * z_face[i] + c[0] * x_face) * inverse;
        x_face = 2 * psi - x_face;
        y_face[i] = 2 * psi - y_face[i];
        z_face[i] = 2 * psi - z_face[i];
        flux_[cells + i] += direction.weight * psi;
      }
      faces_[0][slice * height + j] = x_face;
    }
  }
}

void Sweeper::count_leakage(std::span<const Direction> directions, int axis) {
  const double area = options_.cell_width * options_.cell_width;
  const auto each = std::ssize(faces_[axis]) / std::ssize(directions);
  auto values = faces_[axis].begin();
  for (const Direction& direction : directions) {
    leakage_ += direction.weight * direction.cosines[axis] * area *
                std::accumulate(values, values + each, 0.0);
    values += each;
  }
}

}  // namespace gapsim::sweep
