// MPI-IO. The position, if any, is that of a count, which its type follows.

#include "capture/pmpi/back/handlers.hpp"
#include "capture/pmpi/back/sizes.hpp"
#include "capture/pmpi/back/underway.hpp"

namespace gapsim::pmpi {
namespace {

Bytes bytes_moved(const Invocation& call) {
  if (call.position() == 0) {
    return 0_B;
  }
  const auto [count, type] = call.arguments<Count, MPI_Datatype>(call.position());
  return bytes_of(count, type);
}

/// `after` runs if the call succeeded.
template <class After>
void access_file(Invocation& call, Context* context, After after) {
  if (context == nullptr) {
    return handlers::unmodelled(call);
  }
  std::int64_t time = 0;
  Started access{call.record(), context};
  access.call.communicator = context->communicator.id;
  access.call.bytes = bytes_moved(call);
  access.call.values = {&time, 1};
  Underway underway{call, {&access, 1}};
  if (underway.run()) {
    after();
  }
  bool time_is_missing = false;
  {
    const Locked state{call};  // Until the call is written, other threads may read `time`.
    time = nanoseconds_in(call);
    time_is_missing = underway.written_early();
  }
  underway.finish();
  if (time_is_missing) {
    const Locked state{call};
    write_file_time(*state, call);
  }
}

}  // namespace

void handlers::independent_file(Invocation& call) {
  access_file(call, context_of(call, MPI_COMM_SELF), [] {});
}

void handlers::collective_file(Invocation& call) {
  Context* context = lock(call)->files.find(bits_of(call.at<MPI_File>(0)));
  access_file(call, context, [] {});
}

void handlers::open_file(Invocation& call) {
  const Context* parent = context_of(call, call.at<MPI_Comm>(0));
  const auto context = parent == nullptr ? nullptr : lock(call)->define_over(*parent);
  access_file(call, context.get(),
              [&] { lock(call)->files.add(bits_of(*call.last<MPI_File*>()), context); });
}

void handlers::close_file(Invocation& call) {
  const auto* file = call.at<MPI_File*>(0);
  const auto closed = file == nullptr ? nullptr : lock(call)->files.take(bits_of(*file));
  access_file(call, closed.get(), [] {});
}

}  // namespace gapsim::pmpi
