#pragma once

#include <cstdint>
#include <span>

#include "sim/base/units.hpp"

namespace gapsim {

/// What a call means to a replay; many MPI functions share one. The numbers are stored in traces:
/// append only. Every rank named in a call is numbered across the whole trace.
enum class Operation : std::uint8_t {
  local,       ///< Neither communicates nor blocks.
  tracer,      ///< The tracer's own work, such as a flush.
  unmodelled,  ///< values: recorded nanoseconds, which are reported and not replayed.
  delay,       ///< A sleep, or the launch of processes. values: nanoseconds.
  phase,       ///< tag: the phase that starts here.
  poll,        ///< Tests or probes that found nothing. values: how many.

  send,      ///< peer, tag, bytes.
  receive,   ///< peer, tag, bytes (those received if known, or else the buffer's size).
  sendrecv,  ///< The send as above. values: source, tag and bytes of the receive.
  probe,     ///< As receive. With a request it claims the message, and a wait receives it.
  wait,      ///< values: the requests that complete.
  release,   ///< values: requests that nobody will wait for.

  // Collectives. peer is the root: the caller itself for MPI_ROOT, no_rank for MPI_PROC_NULL.
  // Sizes in values follow the order of the communicator, or of the remote group if it has one.
  barrier,
  bcast,    ///< bytes: the buffer; so too for reduce, allreduce, scan and exscan.
  gather,   ///< bytes: one member's block; so too for scatter, allgather, alltoall.
  gatherv,  ///< bytes: the caller's block. values, at the root: every block.
  scatter,
  scatterv,  ///< As gatherv.
  allgather,
  allgatherv,  ///< bytes: the caller's block. values: every block.
  alltoall,
  alltoallv,  ///< Alltoallw too. values: every block sent, then every block received.
  reduce,
  allreduce,
  reduce_scatter,        ///< values: every block of the caller's own group.
  reduce_scatter_block,  ///< bytes: one block.
  scan,
  exscan,
  neighbor_exchange,  ///< values: n, then n pairs of destination and bytes, then the sources.
  agree,              ///< Making a communicator or window. bytes: each member's share, if gathered.

  // One-sided. communicator is the window's own; peer is the target, or any_rank for all.
  put,  ///< Accumulate too. bytes: those sent.
  get,  ///< bytes: those fetched. values: those sent, for Get_accumulate and its kin.
  fence,
  lock,
  flush,         ///< Unlock too: completes the transfers at their target.
  flush_local,   ///< Completes the transfers at the caller.
  expose,        ///< MPI_Win_post. values: the origins.
  access,        ///< MPI_Win_start. values: the targets.
  end_access,    ///< MPI_Win_complete. values: the targets.
  end_exposure,  ///< MPI_Win_wait. values: the origins.

  // MPI-IO. values: recorded nanoseconds. communicator is self, or the file's own if collective.
  file_read,     ///< bytes.
  file_write,    ///< bytes.
  file_control,  ///< Open, close, sync and the like.
};

constexpr Operation last_operation = Operation::file_control;

constexpr bool is_collective(Operation operation) {
  return operation >= Operation::barrier && operation <= Operation::agree;
}
constexpr bool is_one_sided(Operation operation) {
  return operation >= Operation::put && operation <= Operation::end_exposure;
}
constexpr bool is_file_access(Operation operation) { return operation >= Operation::file_read; }

enum class Flag : std::uint8_t {
  none = 0,
  continued = 1,         ///< A further record of an earlier call, not counted as a call.
  synchronous = 2,       ///< A send that waits for its receive.
  buffered = 4,          ///< A send that never waits.
  wildcard = 8,          ///< Recorded for any source or tag; peer and tag say what matched.
  cancelled = 16,        ///< Cancelled before it matched.
  in_place = 32,         ///< MPI_IN_PLACE.
  non_commutative = 64,  ///< A reduction whose order is fixed.
};

constexpr Flag operator|(Flag a, Flag b) {
  return static_cast<Flag>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr bool has(Flag flags, Flag any_of) {
  return (static_cast<unsigned>(flags) & static_cast<unsigned>(any_of)) != 0;
}

constexpr Rank no_rank = -1;   ///< MPI_PROC_NULL.
constexpr Rank any_rank = -2;  ///< Without Flag::wildcard, the replay finds the match itself.
constexpr std::int32_t any_tag = -1;

/// Writers pick any number on which the members agree; the reader renumbers them from zero.
enum class CommunicatorId : std::uint64_t { world = 0, self = 1 };

/// Names a pending operation within one rank, from 1. Writers reuse the numbers of finished
/// operations, which keeps them small and makes calls repeat.
using RequestSlot = std::uint32_t;
constexpr RequestSlot blocking = 0;

/// One record of a rank, less its times. With a request, a send, receive, collective, put, get or
/// file access only starts here, and completes in the wait that names the request.
struct Call {
  std::uint16_t function = 0;  ///< Index into the trace's function names.
  Operation operation = Operation::local;
  Flag flags = Flag::none;
  Rank peer = no_rank;
  std::int32_t tag = 0;
  RequestSlot request = blocking;
  CommunicatorId communicator = CommunicatorId::world;
  Bytes bytes{};
  std::uint64_t element_size = 1;  ///< In bytes. Collectives split buffers between elements.
  std::uint64_t site = 0;          ///< The return address in the recorded program, if known.
  std::span<const std::int64_t> values;
};
static_assert(sizeof(Call) == 64);

/// The position of a record in its rank, from 0.
using CallNumber = std::uint64_t;

// Limits of the format. The reader refuses anything beyond them.
constexpr Rank max_ranks = 1 << 24;
constexpr RequestSlot max_request_slot = 1U << 24U;
constexpr Bytes max_message_size{1ULL << 48U};
constexpr Nanoseconds max_interval{1LL << 52};

}  // namespace gapsim
