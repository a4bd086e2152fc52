// The start and the end of a recording. Every rank goes through the same collective steps whether
// or not its files can be written, so that a failure never leaves the others waiting.

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/messages.hpp"
#include "capture/pmpi/back/run_facts.hpp"
#include "capture/pmpi/back/spawn.hpp"
#include "capture/pmpi/timeline/process_facts.hpp"

namespace gapsim::pmpi {
namespace {

bool is_first() { return rank_in(MPI_COMM_WORLD) == 0; }

/// An errno of any rank that has one, or 0.
int any_failure(int own) {
  int worst = 0;
  PMPI_Allreduce(&own, &worst, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return worst;
}

void warn(const World& world, const char* consequence, int failure) {
  if (!is_first()) {
    return;
  }
  const bool taken = failure == EEXIST;
  std::fprintf(stderr, "gapsim: warning: %s: %s: %s\n  fix: %s\n", consequence,
               world.directory.c_str(), taken ? "it already holds a trace" : std::strerror(failure),
               taken ? "remove it, or name another directory"
                     : "name a directory that every rank can write, with room to spare");
}

std::filesystem::path trace_directory() {
  const char* named = std::getenv("GAPSIM_TRACE_DIR");
  std::error_code reported_on_use;
  return std::filesystem::absolute(named == nullptr || *named == '\0' ? "gapsim-trace" : named,
                                   reported_on_use);
}

/// For the world that the launcher started.
bool claim_directory(const World& world) {
  int failure = 0;
  if (is_first()) {
    std::error_code error;
    std::filesystem::create_directories(world.directory, error);
    if (error) {
      failure = error == std::errc::file_exists ? ENOTDIR : error.value();
    } else {
      failure =
          holds_trace(world.directory) ? EEXIST : create_manifest(world.directory, world.manifest);
    }
  }
  failure = broadcast(failure, MPI_COMM_WORLD);
  if (failure != 0) {
    warn(world, "nothing is recorded", failure);
  }
  return failure == 0;
}

/// Every rank gets its file, or none does.
bool create_files(const World& world, RankFile& file) {
  file.create(world.directory / block_file_name(world.rank));
  const int failure = any_failure(file.failure());
  if (failure != 0) {
    warn(world, "nothing is recorded", failure);
    file.discard();
    if (world.rank == 0) {
      unlink((world.directory / manifest_name(0)).c_str());
    }
  }
  return failure == 0;
}

void define_predefined(Session& state) {
  Context self;
  self.communicator = {CommunicatorId::self, {state.world.rank}};
  state.communicators.add(bits_of(MPI_COMM_SELF), std::make_shared<Context>(self));

  const Manifest& manifest = state.world.manifest;
  Context world;
  world.position = rank_in(MPI_COMM_WORLD);
  std::vector<Rank>& members = world.communicator.members;
  members.resize(manifest.ranks);
  std::iota(members.begin(), members.end(), manifest.first_rank);
  state.processes.learn(MPI_COMM_WORLD, Side::local, members);
  state.communicators.add(bits_of(MPI_COMM_WORLD), manifest.first_rank == 0
                                                       ? std::make_shared<Context>(world)
                                                       : state.define(world, 0));
}

void write_opening_notes(Session& state) {
  if (state.world.rank == 0) {
    state.timeline.note(FunctionNames{function_names()});
    for (const Property& fact : run_facts()) {
      state.timeline.note(fact);
    }
  }
  state.timeline.note(this_host());
  state.timeline.note(state.world.offset);
}

void open_session(Clock clock, Parents& parents) {
  const ClockAlignment alignment{clock};
  World world{trace_directory(), {.ranks = size_of_group(MPI_COMM_WORLD)}};
  if (parents.exist()) {
    parents.join(world, clock);
  } else {
    world.recording = claim_directory(world);
  }
  world.rank = world.manifest.first_rank + rank_in(MPI_COMM_WORLD);
  auto* file = new RankFile;
  world.recording = world.recording && create_files(world, *file);
  world.offset = alignment.measure(clock, world.offset);

  session = new Session{std::move(world), *file, clock, alignment};
  int level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&level);
  session->threads_overlap = level == MPI_THREAD_MULTIPLE;
  write_opening_notes(*session);
  define_predefined(*session);
  pthread_atfork(nullptr, nullptr, [] { session = nullptr; });
}

void close_session(Session& state) {
  World& world = state.world;
  state.timeline.note(state.alignment.measure(state.clock, world.offset));
  state.timeline.finish();
  state.file.close();
  state.alignment.release();
  state.processes.release();
  if (!world.recording) {
    return;
  }
  int failure = any_failure(state.file.failure());
  if (failure == 0 && is_first()) {
    world.manifest.complete = true;
    failure = replace_manifest(world.directory, world.manifest);
  }
  if (failure != 0) {
    warn(world, "the trace is incomplete", failure);
  }
}

/// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, newest first, and libraries use that
/// to send last messages. Ending the recording from the oldest attribute takes those in, and never
/// waits for a rank that is still waiting for them.
void end_with_finalize() {
  const auto on_delete = [](MPI_Comm, int, void*, void*) {
    if (session != nullptr && session->finalize != nullptr) {
      const Invocation& call = *session->finalize;
      call.thread().inside = true;
      lock(call)->timeline.mark(call.record(), call.entry());
      close_session(*std::exchange(session, nullptr));
    }
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  PMPI_Comm_free_keyval(&key);
}

}  // namespace

void handlers::init(Invocation& call) {
  const Clock clock;
  if (!call.run() || session != nullptr) {
    return;
  }
  Parents parents;
  open_session(clock, parents);
  end_with_finalize();
  session->first_thread = &call.thread();
  session->timeline.prepare(call.record());
  PMPI_Barrier(MPI_COMM_WORLD);
  lock(call)->timeline.start_with(call.record());
  parents.record_link(call);
}

void handlers::finalize(Invocation& call) {
  if (session->finalize == nullptr) {
    session->finalize = &call;
    call.thread().inside = false;  // Calls from delete functions are the program's.
  }
  call.run();
}

void handlers::abort_job(Invocation& call) {
  {
    const Locked state{call};
    state->timeline.mark(call.record(), call.entry());
    state->timeline.flush();
  }
  call.run();
}

void handlers::mark_phase(Invocation& call) {
  call.run();
  Call record = call.record();
  record.tag = call.at<int>(0);
  write(call, record);
}

}  // namespace gapsim::pmpi
