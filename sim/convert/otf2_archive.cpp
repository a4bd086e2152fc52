#include "sim/convert/otf2_archive.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gapsim::formats::otf2 {
namespace {

using Kind = Event::Kind;

/// The reading of one rank, as the library's callbacks see it.
struct Listener {
  [[nodiscard]] Nanoseconds span(long double ticks) const {
    const long double nanoseconds = ticks * 1e9L / definitions.ticks_per_second;
    if (std::abs(nanoseconds) > 2e18L) {
      check.fail(fmt::format("rank {} has an impossible time", rank));
    }
    return Nanoseconds{std::llround(nanoseconds)};
  }

  [[nodiscard]] Nanoseconds time(OTF2_TimeStamp tick) const {
    return span(static_cast<long double>(tick) - definitions.first_tick);
  }

  template <class Table>
  [[nodiscard]] const typename Table::mapped_type& defined(const Table& table, std::uint32_t id,
                                                           const char* what) const {
    const auto found = table.find(id);
    if (found == table.end()) {
      check.fail(fmt::format("rank {} uses the undefined {} {}", rank, what, id));
    }
    return found->second;
  }

  [[nodiscard]] Bytes size(std::uint64_t bytes) const {
    if (Bytes{bytes} > max_message_size) {
      check.fail(fmt::format("rank {} has a message of {} bytes", rank, bytes));
    }
    return Bytes{bytes};
  }

  /// Tracers store MPI_PROC_NULL, and the lack of a root, as a negative number.
  [[nodiscard]] Event addressed(OTF2_CommRef id, std::uint32_t stored_peer) const {
    const Comm& comm = defined(definitions.comms, id, "communicator");
    const bool in_first = comm.position_of(rank) >= 0;
    if (!in_first && (comm.remote == nullptr || comm.remote->position_of(rank) < 0)) {
      check.fail(fmt::format("rank {} uses communicator {}, which it is not in", rank, id));
    }
    const Group* const peers = comm.remote != nullptr && in_first ? comm.remote : comm.group;
    const auto peer = static_cast<Rank>(stored_peer);
    if (peer < 0 || peers == nullptr) {
      return {.comm = &comm, .peer = peer < 0 ? no_rank : rank};
    }
    const int position = comm.global_ranks ? peers->position_of(peer) : peer;
    if (position < 0 || position >= peers->size()) {
      check.fail(fmt::format("communicator {} has no rank {}", id, peer));
    }
    return {.comm = &comm, .peer = (*peers)[position]};
  }

  [[nodiscard]] Event region(OTF2_RegionRef id) const {
    return {.region = &defined(definitions.regions, id, "region")};
  }

  [[nodiscard]] Event message(std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                              std::uint64_t bytes, std::uint64_t id = 0) const {
    Event event = addressed(comm, peer);
    event.tag = static_cast<std::int32_t>(tag & INT32_MAX);
    event.sent = size(bytes);
    event.request = id;
    return event;
  }

  [[nodiscard]] Event collective(OTF2_CollectiveOp operation, OTF2_CommRef comm, std::uint32_t root,
                                 std::uint64_t sent, std::uint64_t received,
                                 std::uint64_t id = 0) const {
    Event event = message(root, comm, 0, sent, id);
    event.received = size(received);
    event.collective = operation;
    return event;
  }

  /// An exception must not pass through the library.
  OTF2_CallbackCode guarded(const auto& action) {
    try {
      action();
      return OTF2_CALLBACK_SUCCESS;
    } catch (...) {
      failure = std::current_exception();
      return OTF2_CALLBACK_INTERRUPT;
    }
  }

  void finish(OTF2_ErrorCode code) const {
    if (failure) {
      std::rethrow_exception(failure);
    }
    check(code);
  }

  const Definitions& definitions;
  const Checker& check;
  Rank rank;
  const std::function<void(const Event&)>& on_event;
  std::vector<ClockOffset> offsets;
  std::exception_ptr failure;
};

template <Kind kind, class... Fields>
Event event_of(const Listener& in, Fields... fields) {
  if constexpr (kind == Kind::enter || kind == Kind::leave) {
    return in.region(fields...);
  } else if constexpr (kind == Kind::flush) {
    return {.until = in.time(fields...)};
  } else if constexpr (kind == Kind::collective_end || kind == Kind::collective_done) {
    return in.collective(fields...);
  } else if constexpr (sizeof...(fields) > 1) {
    return in.message(fields...);
  } else {
    return {.request = (0 + ... + std::uint64_t{fields})};
  }
}

/// The callback for any kind of event. The function that registers it decides `Fields`.
template <Kind kind, class... Fields>
OTF2_CallbackCode hear(OTF2_LocationRef /*location*/, OTF2_TimeStamp tick,
                       std::uint64_t /*position*/, void* data, OTF2_AttributeList* /*attributes*/,
                       Fields... fields) {
  auto& in = *static_cast<Listener*>(data);
  return in.guarded([&] {
    Event event = event_of<kind>(in, fields...);
    event.kind = kind;
    event.time = in.time(tick);
    in.on_event(event);
  });
}

void listen(OTF2_EvtReaderCallbacks* all) {
  OTF2_EvtReaderCallbacks_SetEnterCallback(all, hear<Kind::enter>);
  OTF2_EvtReaderCallbacks_SetLeaveCallback(all, hear<Kind::leave>);
  OTF2_EvtReaderCallbacks_SetBufferFlushCallback(all, hear<Kind::flush>);
  OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(all, hear<Kind::switched_off>);
  OTF2_EvtReaderCallbacks_SetMpiSendCallback(all, hear<Kind::send>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCallback(all, hear<Kind::isend>);
  OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(all, hear<Kind::send_done>);
  OTF2_EvtReaderCallbacks_SetMpiRecvCallback(all, hear<Kind::receive>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(all, hear<Kind::irecv>);
  OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(all, hear<Kind::receive_done>);
  OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(all, hear<Kind::cancelled>);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(all, hear<Kind::collective_begin>);
  OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(all, hear<Kind::collective_end>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(all,
                                                                  hear<Kind::collective_start>);
  OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(all,
                                                                   hear<Kind::collective_done>);
}

OTF2_CallbackCode hear_offset(void* data, OTF2_TimeStamp tick, std::int64_t offset,
                              double /*deviation*/) {
  auto& in = *static_cast<Listener*>(data);
  return in.guarded([&] { in.offsets.push_back({in.time(tick), in.span(offset)}); });
}

void read_local_definitions(OTF2_Reader* reader, OTF2_DefReader* local, Listener& listener) {
  const Owned<OTF2_DefReaderCallbacks, OTF2_DefReaderCallbacks_Delete> callbacks{
      OTF2_DefReaderCallbacks_New()};
  OTF2_DefReaderCallbacks_SetClockOffsetCallback(callbacks.get(), hear_offset);
  listener.check(OTF2_Reader_RegisterDefCallbacks(reader, local, callbacks.get(), &listener));
  std::uint64_t read = 0;
  listener.finish(OTF2_Reader_ReadAllLocalDefinitions(reader, local, &read));
  listener.check(OTF2_Reader_CloseDefReader(reader, local));
}

}  // namespace

Archive::Archive(const std::filesystem::path& anchor)
    : check_{anchor.string(), "cannot read the OTF2 archive",
             "copy the .otf2 file, the .def file and the directory beside them again"},
      reader_{check_(OTF2_Reader_Open(anchor.c_str()))} {
  check_(OTF2_Reader_SetSerialCollectiveCallbacks(reader_.get()));
  definitions_ = read_definitions(reader_.get(), check_);
  for (const Definitions::Process& process : definitions_.ranks) {
    check_(OTF2_Reader_SelectLocation(reader_.get(), process.location));
  }
  check_(OTF2_Reader_OpenDefFiles(reader_.get()));
  check_(OTF2_Reader_OpenEvtFiles(reader_.get()));
}

std::vector<ClockOffset> Archive::read(Rank rank,
                                       const std::function<void(const Event&)>& on_event) {
  OTF2_Reader* const reader = reader_.get();
  const Definitions::Process& process = definitions_.ranks[rank];
  Listener listener{definitions_, check_, rank, on_event};
  OTF2_EvtReader* const events = check_(OTF2_Reader_GetEvtReader(reader, process.location));

  // Local definitions are optional, but an archive has them for all ranks or for none.
  OTF2_DefReader* const local = OTF2_Reader_GetDefReader(reader, process.location);
  if (rank > 0 && has_local_definitions_ != (local != nullptr)) {
    check_.fail(fmt::format("the .def file of rank {} is missing", local == nullptr ? rank : 0));
  }
  has_local_definitions_ = local != nullptr;
  Checker::forget_reported();
  if (local != nullptr) {
    read_local_definitions(reader, local, listener);
  }

  const Owned<OTF2_EvtReaderCallbacks, OTF2_EvtReaderCallbacks_Delete> callbacks{
      OTF2_EvtReaderCallbacks_New()};
  listen(callbacks.get());
  check_(OTF2_EvtReader_ApplyClockOffsets(events, false));
  check_(OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks.get(), &listener));
  std::uint64_t read = 0;
  listener.finish(OTF2_Reader_ReadAllLocalEvents(reader, events, &read));
  if (read < process.events) {
    check_.fail(fmt::format("rank {} has {} of its {} events", rank, read, process.events));
  }
  check_(OTF2_Reader_CloseEvtReader(reader, events));
  return std::move(listener.offsets);
}

}  // namespace gapsim::formats::otf2
