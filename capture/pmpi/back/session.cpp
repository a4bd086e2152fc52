#include "capture/pmpi/back/session.hpp"

#include <pthread.h>

#include <cstdlib>

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

std::size_t buffer_size(Rank ranks) {
  const char* wanted = std::getenv("GAPSIM_BUFFER_BYTES");
  const std::size_t size = wanted == nullptr ? 0 : std::strtoull(wanted, nullptr, 10);
  return size == 0 ? block_budget(ranks) : std::min(size, block_budget(1));
}

}  // namespace

Session* session = nullptr;

Session::Session(World joined, RankFile& output, const Clock& calibrated, ClockAlignment aligned)
    : world{std::move(joined)},
      file{output},
      clock{calibrated},
      alignment{aligned},
      timeline{file, world.rank, buffer_size(world.manifest.ranks), clock} {}

std::shared_ptr<Context> Session::define(Context context, std::uint64_t origin) {
  Communicator& made = context.communicator;
  made.id = names.next(made, origin);
  context.neighbors.communicator = made.id;
  if (context.position == 0 && (!context.is_inter() || world.rank < made.remote_members.front())) {
    timeline.note(made);
  }
  const bool has_edges =
      !context.neighbors.sources.empty() || !context.neighbors.destinations.empty();
  if (has_edges && made.dimensions.empty()) {
    timeline.note(context.neighbors);
  }
  return std::make_shared<Context>(std::move(context));
}

std::shared_ptr<Context> Session::define_over(const Context& parent) {
  Context context;
  context.communicator.members = parent.communicator.members;
  context.position = parent.position;
  return define(std::move(context), static_cast<std::uint64_t>(parent.communicator.id));
}

Scratch& Session::scratch_of_thread() {
  // A thread_local object would be destroyed before the exit handlers, which may call MPI.
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* scratch) { delete static_cast<Scratch*>(scratch); });
    return made;
  }();
  if (pthread_getspecific(key) == nullptr) {
    pthread_setspecific(key, new Scratch);
  }
  return *static_cast<Scratch*>(pthread_getspecific(key));
}

void Locked::acquire() {
  lock_ = std::unique_lock{session_.mutex};
  if (&thread_ != session_.first_thread) {
    session_.several_threads = true;
  }
  if (session_.underway != nullptr && &session_.underway->thread() != &thread_) {
    session_.underway->write_early(session_);
  }
}

void write_unmodelled(const Invocation& call) {
  const std::int64_t time = nanoseconds_in(call);
  Call record = call.record(Operation::unmodelled);
  record.values = {&time, 1};
  write(call, record);
}

void handlers::unmodelled(Invocation& call) {
  call.run();
  write_unmodelled(call);
}

void handlers::local_call(Invocation& call) {
  call.run();
  write(call, call.record(Operation::local));
}

}  // namespace gapsim::pmpi
