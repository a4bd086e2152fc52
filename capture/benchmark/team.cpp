#include "capture/benchmark/team.hpp"

#include <mpi.h>

#include <algorithm>

#include "capture/benchmark/clock.hpp"

namespace gapsim::benchmark {
namespace {

constexpr int order_tag = 0;
constexpr double nap = 0.01;

struct Order {
  enum class Kind : std::uint8_t { perform, rest, leave };

  Kind kind = Kind::rest;
  Trial trial;
};

void give(const Order& order, int rank) {
  MPI_Send(&order, sizeof order, MPI_BYTE, rank, order_tag, MPI_COMM_WORLD);
}

/// A blocking receive would spin.
void sleep_until_ordered(int leader) {
  for (int arrived = 0; arrived == 0;) {
    sleep_for(nap);
    // One call may only move the message to where the next can see it.
    for (int look = 0; look < 3 && arrived == 0; ++look) {
      MPI_Iprobe(leader, order_tag, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
    }
  }
}

}  // namespace

std::vector<Reading> Team::run(const Trial& trial) {
  const std::vector<int> cast = cast_of(trial, layout_);
  rest_all_but(cast);
  const double summoned = now();
  for (const int rank : cast) {
    if (rank != layout_.rank) {
      give({Order::Kind::perform, trial}, rank);
      awake_.insert(rank);
    }
  }
  return perform(trial, layout_, buffers_, summoned);
}

void Team::dismiss() const {
  for (int rank = 0; rank < layout_.ranks; ++rank) {
    if (rank != layout_.rank) {
      give({Order::Kind::leave}, rank);
    }
  }
}

void Team::rest_all_but(const std::vector<int>& cast) {
  std::erase_if(awake_, [&](int rank) {
    const bool idle = std::ranges::find(cast, rank) == cast.end();
    if (idle) {
      give({Order::Kind::rest}, rank);
    }
    return idle;
  });
}

void follow(const Layout& layout) {
  Buffers buffers;
  for (Order order; order.kind != Order::Kind::leave;) {
    if (order.kind == Order::Kind::rest) {
      sleep_until_ordered(layout.leader);
    }
    MPI_Recv(&order, sizeof order, MPI_BYTE, layout.leader, order_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    if (order.kind == Order::Kind::perform) {
      perform(order.trial, layout, buffers, now());
    }
  }
}

}  // namespace gapsim::benchmark
