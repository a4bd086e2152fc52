#include "sim/analysis/sweep_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "sim/base/quantity.hpp"
#include "sim/base/text.hpp"
#include "sim/generate/process_grid.hpp"

namespace gapsim {
namespace {

constexpr int most_cells_a_side = 1'000'000;

template <std::size_t Sides>
std::array<int, Sides> parse_sides(std::string_view text, int most, const Location& where) {
  if (std::ranges::count(text, 'x') != Sides - 1) {
    throw InputError{where,
                     fmt::format("'{}' is not {} numbers joined by x", printable(text), Sides),
                     Sides == 2 ? "write it as in 4x2" : "write it as in 64x64x64"};
  }
  std::array<int, Sides> sides{};
  for (int& side : sides) {
    side =
        static_cast<int>(parse_integer({text.substr(0, text.find('x')), "side", where}, 1, most));
    text.remove_prefix(text.find('x') + 1);
  }
  return sides;
}

/// One rank's walk through the octants.
class SweepWalk {
 public:
  SweepWalk(const SweepShape& shape, Rank rank,
            const std::function<void(const Call&, double)>& visit)
      : shape_{shape}, rank_{rank}, cells_{shape.cells_of(rank)}, visit_{visit} {}

  void octant(std::array<int, 2> step) {
    for (int angle = 0; angle < shape_.angles; angle += shape_.angle_block) {
      for (int plane = 0; plane < cells_[2]; plane += shape_.k_block) {
        stage(step,
              static_cast<std::uint64_t>(std::min(shape_.angle_block, shape_.angles - angle)) *
                  std::min(shape_.k_block, cells_[2] - plane));
      }
    }
  }

  void reduce(Operation operation, std::uint64_t doubles) {
    emit({.operation = operation,
          .peer = operation == Operation::reduce ? 0 : no_rank,
          .bytes = 8_B * doubles});
  }

 private:
  void stage(std::array<int, 2> step, std::uint64_t slices) {
    const auto transfer = [&](Operation operation, int axis, int towards) {
      const int stride = axis == 0 ? 1 : shape_.processes[0];
      const int part = rank_ / stride % shape_.processes[axis] + towards;
      if (part >= 0 && part < shape_.processes[axis]) {
        emit({.operation = operation,
              .peer = rank_ + towards * stride,
              .tag = axis,
              .bytes = 8_B * slices * cells_[1 - axis]});
      }
    };
    transfer(Operation::receive, 0, -step[0]);
    transfer(Operation::receive, 1, -step[1]);
    updates_ += static_cast<double>(slices) * cells_[0] * cells_[1];
    transfer(Operation::send, 0, step[0]);
    transfer(Operation::send, 1, step[1]);
  }

  void emit(Call call) {
    call.element_size = sizeof(double);
    visit_(call, std::exchange(updates_, 0));
  }

  const SweepShape& shape_;
  Rank rank_;
  std::array<int, 3> cells_;
  const std::function<void(const Call&, double)>& visit_;
  double updates_ = 0;
};

}  // namespace

double SweepShape::stages() const {
  return 8.0 * iterations * std::ceil(1.0 * angles / angle_block) *
         std::ceil(1.0 * cells[2] / k_block);
}

std::array<int, 3> SweepShape::cells_of(Rank rank) const {
  const auto share = [&](int axis, std::int64_t part) {
    return static_cast<int>(cells[axis] * (part + 1) / processes[axis] -
                            cells[axis] * part / processes[axis]);
  };
  return {share(0, rank % processes[0]), share(1, rank / processes[0]), cells[2]};
}

std::array<int, 2> parse_process_grid(std::string_view text, const Location& where) {
  if (text.find('x') != text.npos) {
    return parse_sides<2>(text, 4096, where);
  }
  const workloads::ProcessGrid grid{
      static_cast<Rank>(parse_integer({text, "ranks", where}, 1, max_ranks)), 2};
  return {std::max(grid.extent(0), grid.extent(1)), std::min(grid.extent(0), grid.extent(1))};
}

std::array<int, 3> parse_cells(std::string_view text, const Location& where) {
  return parse_sides<3>(text, most_cells_a_side, where);
}

SweepShape parse_sweep_options(const std::string& command, Rank ranks, const Location& where) {
  SweepShape shape{.processes = parse_process_grid(std::to_string(ranks), where)};
  std::string spaced = command;
  std::ranges::replace(spaced, '=', ' ');
  std::istringstream words{spaced};
  for (std::string option, value; words >> value; option = value) {
    const auto number = [&](int most) {
      return static_cast<int>(parse_integer({value, option, where}, 1, most));
    };
    if (option == "--grid") {
      shape.cells = parse_cells(value, where);
    } else if (option == "--decomposition") {
      shape.processes = parse_process_grid(value, where);
    } else if (option == "--k-block") {
      shape.k_block = number(most_cells_a_side);
    } else if (option == "--angle-block") {
      shape.angle_block = number(most_cells_a_side);
    } else if (option == "--order") {
      const int order = std::max(number(64), 2);
      shape.angles = order * (order + 2) / 8;
    }
  }
  return shape;
}

void walk_sweep(const SweepShape& shape, Rank rank,
                const std::function<void(const Call&, double)>& visit) {
  SweepWalk walk{shape, rank, visit};
  for (int iteration = 0; iteration < shape.iterations; ++iteration) {
    for (int octant = 0; octant < 8; ++octant) {
      walk.octant({(octant & 4) == 0 ? -1 : 1, (octant & 2) == 0 ? -1 : 1});
    }
    walk.reduce(Operation::allreduce, 1);
  }
  walk.reduce(Operation::reduce, 3);
  walk.reduce(Operation::reduce, 1);
}

}  // namespace gapsim
