#pragma once

#include <mpi.h>

#include <algorithm>
#include <vector>

#include "capture/benchmark/clock.hpp"
#include "capture/benchmark/trial.hpp"

namespace gapsim::benchmark {

constexpr int data_tag = 1;
constexpr int signal_tag = 2;
constexpr std::size_t cache_line = 64;

/// One rank's view of a trial. Peers are named by their place in the cast.
class Part {
 public:
  Part(const Trial& played, const Layout& layout, Buffers& buffers)
      : trial{played}, cast_{cast_of(played, layout)}, buffers_{buffers} {
    place = static_cast<int>(std::ranges::find(cast_, layout.rank) - cast_.begin());
    touch_buffers();
    gather_signals();
    if (leads()) {
      compute_for(trial.settle);
    }
  }

  const Trial& trial;
  int place = 0;

  [[nodiscard]] bool leads() const { return place == 0; }
  [[nodiscard]] int size() const { return static_cast<int>(cast_.size()); }

  void send(int to) const {
    MPI_Send(buffers_.outgoing.data(), trial.bytes, MPI_BYTE, rank(to), data_tag, MPI_COMM_WORLD);
  }
  void receive(int from) const {
    MPI_Recv(buffers_.incoming.data(), trial.bytes, MPI_BYTE, rank(from), data_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  void start_send(int to) {
    MPI_Isend(buffers_.outgoing.data(), trial.bytes, MPI_BYTE, rank(to), data_tag, MPI_COMM_WORLD,
              &requests_.emplace_back());
  }
  void start_receive(int from, int slot = 0) {
    MPI_Irecv(buffers_.incoming.data() + std::ptrdiff_t{slot} * trial.bytes, trial.bytes, MPI_BYTE,
              rank(from), data_tag, MPI_COMM_WORLD, &requests_.emplace_back());
  }
  void finish() {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }
  [[nodiscard]] bool is_finished() {
    int done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  }
  void signal(int to) const {
    MPI_Send(nullptr, 0, MPI_BYTE, rank(to), signal_tag, MPI_COMM_WORLD);
  }
  void await(int from) const { await_rank(rank(from)); }
  static void await_any() { await_rank(MPI_ANY_SOURCE); }

 private:
  [[nodiscard]] int rank(int of) const { return cast_[static_cast<std::size_t>(of)]; }

  static void await_rank(int source) {
    MPI_Recv(nullptr, 0, MPI_BYTE, source, signal_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  /// A program has just written what it sends, and has read what it last received. Copying lines
  /// out of another core's cache is several times slower than copying lines that nobody changed.
  void touch_buffers() {
    const auto bytes = static_cast<std::size_t>(trial.bytes);
    const bool many = trial.experiment == Experiment::fan_in && leads();
    const std::size_t slots = many ? cast_.size() - 1 : 1;
    buffers_.outgoing.resize(std::max(buffers_.outgoing.size(), bytes));
    buffers_.incoming.resize(std::max(buffers_.incoming.size(), bytes * slots));
    for (std::size_t at = 0; at < bytes; at += cache_line) {
      buffers_.outgoing[at] = static_cast<char>(buffers_.incoming[at] + 1);
    }
    requests_.reserve(static_cast<std::size_t>(trial.count) + 1);
  }

  void gather_signals() const {
    if (!leads()) {
      signal(0);
      return;
    }
    for (int other = 1; other < size(); ++other) {
      await(other);
    }
  }

  std::vector<int> cast_;
  Buffers& buffers_;
  std::vector<MPI_Request> requests_;
};

}  // namespace gapsim::benchmark
