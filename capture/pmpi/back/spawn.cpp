// The first parent and the first child talk over the new intercommunicator before either program
// can use it. The child speaks first, so children that are not under capture get no stray message.

#include "capture/pmpi/back/spawn.hpp"

#include <array>
#include <climits>
#include <cstdio>
#include <numeric>
#include <thread>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/messages.hpp"

namespace gapsim::pmpi {
namespace {

constexpr int tag = 32767;  // The highest that every MPI allows.
constexpr Nanoseconds patience = 20s;

/// Empty if the parents are not recording.
using DirectoryName = std::array<char, PATH_MAX>;

int remote_size(MPI_Comm link) {
  int size = 0;
  PMPI_Comm_remote_size(link, &size);
  return size;
}

bool child_greets(MPI_Comm link) {
  for (const Nanoseconds start = Clock::kernel_time(); Clock::kernel_time() < start + patience;) {
    int arrived = 0;
    PMPI_Iprobe(0, tag, link, &arrived, MPI_STATUS_IGNORE);
    if (arrived != 0) {
      return receive_value<bool>(0, tag, link);
    }
    std::this_thread::sleep_for(100us);
  }
  std::fputs(
      "gapsim: warning: spawned processes are not recorded: they lack LD_PRELOAD\n"
      "  fix: set it for the whole job, as 'gapsim capture' does\n",
      stderr);
  return false;
}

/// Returns the first rank of the children, or no_rank if they are not recorded.
Rank welcome_children(MPI_Comm link, const Context* parents) {
  if (!child_greets(link)) {
    return no_rank;
  }
  DirectoryName directory{};
  if (parents != nullptr && session->world.recording) {
    session->world.directory.native().copy(directory.data(), directory.size() - 1);
  }
  send_value(directory, 0, tag, link);
  if (directory.front() == '\0') {
    return no_rank;
  }
  const std::vector<Rank>& ranks = parents->communicator.members;
  PMPI_Send(ranks.data(), static_cast<int>(ranks.size()), MPI_INT, 0, tag, link);
  tell_time(session->clock, session->world.offset, 0, tag, link);
  return receive_value<Rank>(0, tag, link);
}

void write_link(const Invocation& call, MPI_Comm link, std::vector<Rank> remote) {
  const Locked state{call};
  Context context;
  context.position = rank_in(link);
  context.communicator.members = state->processes.ranks_of(link, Side::local);
  context.communicator.remote_members = remote;
  state->processes.learn(link, Side::remote, std::move(remote));
  const std::shared_ptr<Context> defined = state->define(std::move(context), 0);
  state->communicators.add(bits_of(link), defined);
  Call agreement = call.record(Operation::agree, Flag::continued);
  agreement.communicator = defined->communicator.id;
  state->timeline.write(agreement, call.entry());
}

}  // namespace

Parents::Parents() {
  PMPI_Comm_get_parent(&link_);
  if (exist() && rank_in(link_) == 0) {
    send_value(true, 0, tag, link_);
  }
}

void Parents::join(World& world, const Clock& clock) {
  const bool leads = rank_in(link_) == 0;
  const DirectoryName directory = broadcast(
      leads ? receive_value<DirectoryName>(0, tag, link_) : DirectoryName{}, MPI_COMM_WORLD);
  if (directory.front() == '\0') {
    return;
  }
  world.directory = directory.data();
  const int count = remote_size(link_);
  std::vector<Rank> ranks(count);
  Rank first = no_rank;
  if (leads) {
    PMPI_Recv(ranks.data(), count, MPI_INT, 0, tag, link_, MPI_STATUS_IGNORE);
    world.offset = ask_time(clock, 0, tag, link_);
    first = claim_ranks(world.directory, world.manifest) == 0 ? world.manifest.first_rank : no_rank;
    send_value(first, 0, tag, link_);
  }
  PMPI_Bcast(ranks.data(), count, MPI_INT, 0, MPI_COMM_WORLD);
  first = broadcast(first, MPI_COMM_WORLD);
  world.recording = first != no_rank;
  world.manifest.first_rank = std::max(first, 0);
  if (world.recording) {
    ranks_ = std::move(ranks);
  }
}

void Parents::record_link(const Invocation& init) const {
  if (!ranks_.empty()) {
    write_link(init, link_, ranks_);
  }
}

/// The position is that of the root, which the two communicators follow.
void handlers::spawn(Invocation& call) {
  const auto [comm, link] = call.arguments<MPI_Comm, MPI_Comm*>(call.position() + 1);
  if (!call.run() || *link == MPI_COMM_NULL) {
    return write_unmodelled(call);
  }
  const std::int64_t launch_time = nanoseconds_in(call);
  const Rank first = broadcast(
      rank_in(comm) == 0 ? welcome_children(*link, context_of(call, comm)) : no_rank, comm);
  if (first == no_rank) {
    return write_unmodelled(call);
  }
  Call launch = call.record();
  launch.values = {&launch_time, 1};
  write(call, launch);
  std::vector<Rank> children(remote_size(*link));
  std::iota(children.begin(), children.end(), first);
  write_link(call, *link, std::move(children));
}

}  // namespace gapsim::pmpi
