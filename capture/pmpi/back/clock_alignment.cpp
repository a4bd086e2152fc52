#include "capture/pmpi/back/clock_alignment.hpp"

#include <bit>

#include "capture/pmpi/back/messages.hpp"
#include "capture/pmpi/timeline/process_facts.hpp"

namespace gapsim::pmpi {
namespace {

constexpr int round_trips = 16;

/// Processes under one kernel can still have clocks apart, in time namespaces. The same clock
/// reads between two readings of the first rank.
bool reads_clock_of_first(MPI_Comm node) {
  const Nanoseconds before = broadcast(Clock::kernel_time(), node);
  const Nanoseconds own = Clock::kernel_time();
  PMPI_Barrier(node);
  return own <= broadcast(Clock::kernel_time(), node) && own >= before;
}

}  // namespace

ClockOffset ask_time(const Clock& clock, int peer, int tag, MPI_Comm comm) {
  ClockOffset best{.error = Nanoseconds::max()};
  for (int trip = 0; trip < round_trips; ++trip) {
    const Nanoseconds sent = clock.now();
    send_value(ClockOffset{}, peer, tag, comm);  // As long as the answer, so as long on the way.
    const auto answer = receive_value<ClockOffset>(peer, tag, comm);
    const Nanoseconds half = (clock.now() - sent) / 2;
    if (half + answer.error < best.error) {
      best = {sent + half, answer.local + answer.offset - (sent + half), half + answer.error};
    }
  }
  return best;
}

void tell_time(const Clock& clock, const ClockOffset& offset, int peer, int tag, MPI_Comm comm) {
  for (int trip = 0; trip < round_trips; ++trip) {
    receive_value<ClockOffset>(peer, tag, comm);
    send_value(ClockOffset{clock.now(), offset.offset, offset.error}, peer, tag, comm);
  }
}

ClockAlignment::ClockAlignment(Clock& clock) {
  MPI_Comm node = MPI_COMM_NULL;
  PMPI_Comm_split(MPI_COMM_WORLD, kernel_identity(), 0, &node);
  PMPI_Comm_split(node, reads_clock_of_first(node) ? 0 : rank_in(node), 0, &sharers_);
  PMPI_Comm_free(&node);
  const bool leads = rank_in(sharers_) == 0;
  PMPI_Comm_split(MPI_COMM_WORLD, leads ? 0 : MPI_UNDEFINED, 0, &leaders_);
  if (leads) {
    clock.calibrate();
  }
  clock = broadcast(clock, sharers_);
}

ClockOffset ClockAlignment::measure(const Clock& clock, const ClockOffset& first) const {
  ClockOffset offset{clock.now(), first.offset, first.error};
  if (leaders_ != MPI_COMM_NULL) {
    const int rank = rank_in(leaders_);
    const int highest_bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(rank)));
    if (rank != 0) {
      offset = ask_time(clock, rank - highest_bit, 0, leaders_);
    }
    for (int step = std::max(1, 2 * highest_bit); rank + step < size_of_group(leaders_);
         step *= 2) {
      tell_time(clock, offset, rank + step, 0, leaders_);
    }
  }
  return broadcast(offset, sharers_);
}

void ClockAlignment::release() {
  PMPI_Comm_free(&sharers_);
  if (leaders_ != MPI_COMM_NULL) {
    PMPI_Comm_free(&leaders_);
  }
}

}  // namespace gapsim::pmpi
