// Writes OTF2 as Score-P does: a directory with traces.otf2, and a location for each rank.

#include <algorithm>

#include "sim/base/staged_output.hpp"
#include "sim/convert/otf2_collectives.hpp"
#include "sim/convert/timeline.hpp"
#include "sim/trace/operation_names.hpp"

namespace gapsim::formats {
namespace otf2 {
namespace {

constexpr OTF2_FlushCallbacks flush_when_full{[](void*, OTF2_FileType, OTF2_LocationRef, void*,
                                                 bool) -> OTF2_FlushType { return OTF2_FLUSH; },
                                              nullptr};

class EventWriter {
 public:
  EventWriter(OTF2_EvtWriter* out, const Checker& check, const Trace& trace, Rank rank)
      : out_{out}, check_{check}, trace_{trace}, rank_{rank} {}

  void write(const TimedCall& call) {
    const auto start = static_cast<OTF2_TimeStamp>(call.start.count());
    const auto end = static_cast<OTF2_TimeStamp>(call.end.count());
    if (call.operation == Operation::tracer) {
      return check_(OTF2_EvtWriter_BufferFlush(out_, nullptr, start, end));
    }
    check_(OTF2_EvtWriter_Enter(out_, nullptr, start, call.function));
    for (const Exchange& exchange : call.started) {
      check_(write_start(exchange.call, start));
    }
    for (const Exchange& exchange : call.completed) {
      check_(is_collective(exchange.call.operation) ? write_collective_end(exchange, end)
                                                    : write_message_end(exchange.call, end));
    }
    check_(OTF2_EvtWriter_Leave(out_, nullptr, end, call.function));
  }

 private:
  static OTF2_CommRef comm_of(const Call& call) {
    return static_cast<OTF2_CommRef>(call.communicator);
  }

  /// MPI_Isendrecv has two ends, and one request.
  static std::uint64_t request_of(const Call& call) {
    return 2 * std::uint64_t{call.request} + (call.operation == Operation::send ? 0 : 1);
  }

  /// Within the remote group, if there is one.
  [[nodiscard]] std::uint32_t position_of_peer(const Call& call) const {
    const Membership view = trace_.communicators().seen_by(rank_, call.communicator);
    if (view.remote != nullptr && is_collective(call.operation) &&
        view.remote->position_of(call.peer) < 0) {
      return call.peer == rank_ ? OTF2_COLLECTIVE_ROOT_SELF : OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    }
    const Group* const peers = view.remote != nullptr ? view.remote : view.own;
    return peers == nullptr ? 0 : peers->position_of(call.peer);
  }

  OTF2_ErrorCode write_start(const Call& call, OTF2_TimeStamp time) {
    const bool blocks = call.request == blocking;
    if (call.operation == Operation::send) {
      return blocks ? OTF2_EvtWriter_MpiSend(out_, nullptr, time, position_of_peer(call),
                                             comm_of(call), call.tag, count(call.bytes))
                    : OTF2_EvtWriter_MpiIsend(out_, nullptr, time, position_of_peer(call),
                                              comm_of(call), call.tag, count(call.bytes),
                                              request_of(call));
    }
    if (call.operation == Operation::receive) {
      return blocks ? OTF2_SUCCESS
                    : OTF2_EvtWriter_MpiIrecvRequest(out_, nullptr, time, request_of(call));
    }
    if (!collective_of(call.operation)) {
      return OTF2_SUCCESS;
    }
    return blocks
               ? OTF2_EvtWriter_MpiCollectiveBegin(out_, nullptr, time)
               : OTF2_EvtWriter_NonBlockingCollectiveRequest(out_, nullptr, time, request_of(call));
  }

  OTF2_ErrorCode write_message_end(const Call& call, OTF2_TimeStamp time) {
    const bool blocks = call.request == blocking;
    if (call.operation == Operation::send) {
      return blocks ? OTF2_SUCCESS
                    : OTF2_EvtWriter_MpiIsendComplete(out_, nullptr, time, request_of(call));
    }
    return blocks
               ? OTF2_EvtWriter_MpiRecv(out_, nullptr, time, position_of_peer(call), comm_of(call),
                                        call.tag, count(call.bytes))
               : OTF2_EvtWriter_MpiIrecv(out_, nullptr, time, position_of_peer(call), comm_of(call),
                                         call.tag, count(call.bytes), request_of(call));
  }

  OTF2_ErrorCode write_collective_end(const Exchange& exchange, OTF2_TimeStamp time) {
    Call call = exchange.call;
    call.values = exchange.values;
    const std::optional<OTF2_CollectiveOp> collective = collective_of(call.operation);
    if (!collective) {
      return OTF2_SUCCESS;
    }
    const auto [sent, received] =
        totals_of(call, rank_, trace_.communicators().seen_by(rank_, call.communicator));
    const std::uint32_t root =
        is_rooted(call.operation) ? position_of_peer(call) : OTF2_UNDEFINED_UINT32;
    return call.request == blocking
               ? OTF2_EvtWriter_MpiCollectiveEnd(out_, nullptr, time, *collective, comm_of(call),
                                                 root, count(sent), count(received))
               : OTF2_EvtWriter_NonBlockingCollectiveComplete(out_, nullptr, time, *collective,
                                                              comm_of(call), root, count(sent),
                                                              count(received), request_of(call));
  }

  OTF2_EvtWriter* out_;
  const Checker& check_;
  const Trace& trace_;
  Rank rank_;
};

class DefinitionWriter {
 public:
  DefinitionWriter(OTF2_GlobalDefWriter* out, const Checker& check, const Timeline& timeline)
      : out_{out}, check_{check}, timeline_{timeline} {}

  void write(std::span<const std::uint64_t> events, Nanoseconds length) {
    check_(OTF2_GlobalDefWriter_WriteClockProperties(out_, std::nano::den, 0, length.count() + 1,
                                                     OTF2_UNDEFINED_TIMESTAMP));
    no_name_ = text("");
    write_ranks(events);
    for (OTF2_RegionRef id = 0; const std::string& function : timeline_.trace().function_names()) {
      const OTF2_StringRef name = text(function);
      check_(OTF2_GlobalDefWriter_WriteRegion(
          out_, id++, name, name, no_name_, OTF2_REGION_ROLE_FUNCTION,
          function.starts_with("MPI_") ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER,
          OTF2_REGION_FLAG_NONE, no_name_, 0, 0));
    }
    const Group all{0, timeline_.trace().ranks()};
    group(&all, OTF2_GROUP_TYPE_COMM_LOCATIONS);
    groups_.erase(&all);
    write_communicators();
  }

 private:
  OTF2_StringRef text(const std::string& value) {
    check_(OTF2_GlobalDefWriter_WriteString(out_, next_text_, value.c_str()));
    return next_text_++;
  }

  void write_ranks(std::span<const std::uint64_t> events) {
    const OTF2_StringRef machine = text("machine");
    const OTF2_StringRef node = text("node");
    const OTF2_StringRef thread = text("Master thread");
    check_(OTF2_GlobalDefWriter_WriteSystemTreeNode(out_, 0, machine, machine,
                                                    OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (OTF2_SystemTreeNodeRef id = 0; const std::string& name : timeline_.node_names()) {
      check_(OTF2_GlobalDefWriter_WriteSystemTreeNode(out_, ++id, text(name), node, 0));
    }
    for (Rank rank = 0; rank < std::ssize(events); ++rank) {
      check_(OTF2_GlobalDefWriter_WriteLocationGroup(
          out_, rank, text("MPI Rank " + std::to_string(rank)), OTF2_LOCATION_GROUP_TYPE_PROCESS,
          timeline_.node_of(rank) + 1, OTF2_UNDEFINED_LOCATION_GROUP));
      check_(OTF2_GlobalDefWriter_WriteLocation(out_, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                                events[rank], rank));
    }
  }

  OTF2_GroupRef group(const Group* members, OTF2_GroupType type = OTF2_GROUP_TYPE_COMM_GROUP) {
    const auto [known, is_new] = groups_.emplace(members, next_group_);
    if (is_new) {
      const std::vector<Rank> ranks = members_of(members);
      const std::vector<std::uint64_t> stored{ranks.begin(), ranks.end()};
      check_(OTF2_GlobalDefWriter_WriteGroup(out_, next_group_++, no_name_, type, OTF2_PARADIGM_MPI,
                                             OTF2_GROUP_FLAG_NONE, stored.size(), stored.data()));
    }
    return known->second;
  }

  void write_communicators() {
    const Communicators& all = timeline_.trace().communicators();
    group(nullptr, OTF2_GROUP_TYPE_COMM_SELF);
    for (OTF2_CommRef id = 0; id < all.size(); ++id) {
      const Communicators::Entry& entry = all[CommunicatorId{id}];
      const OTF2_StringRef name =
          id > 1 ? no_name_ : text(id == 0 ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
      const OTF2_GroupRef own = group(entry.group);
      check_(entry.remote == nullptr
                 ? OTF2_GlobalDefWriter_WriteComm(out_, id, name, own, OTF2_UNDEFINED_COMM,
                                                  OTF2_COMM_FLAG_NONE)
                 : OTF2_GlobalDefWriter_WriteInterComm(out_, id, name, own, group(entry.remote),
                                                       OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    }
  }

  OTF2_GlobalDefWriter* out_;
  const Checker& check_;
  const Timeline& timeline_;
  OTF2_StringRef next_text_ = 0;
  OTF2_StringRef no_name_ = 0;
  OTF2_GroupRef next_group_ = 0;
  std::map<const Group*, OTF2_GroupRef> groups_;
};

void write_archive(OTF2_Archive* archive, const Checker& check, Timeline& timeline,
                   const Job& job) {
  const Trace& trace = timeline.trace();
  check(OTF2_Archive_SetFlushCallbacks(archive, &flush_when_full, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
  check(OTF2_Archive_SetCreator(archive, "gapsim"));
  check(OTF2_Archive_OpenEvtFiles(archive));
  check(OTF2_Archive_OpenDefFiles(archive));
  std::vector<std::uint64_t> events(trace.ranks());
  Nanoseconds length{};
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    OTF2_EvtWriter* const out = check(OTF2_Archive_GetEvtWriter(archive, rank));
    EventWriter writer{out, check, trace, rank};
    Timeline::Calls calls{timeline, rank};
    while (const TimedCall* call = calls.next()) {
      writer.write(*call);
      length = std::max(length, call->end);
    }
    check(OTF2_EvtWriter_GetNumberOfEvents(out, &events[rank]));
    check(OTF2_Archive_CloseEvtWriter(archive, out));
    check(OTF2_Archive_CloseDefWriter(archive, check(OTF2_Archive_GetDefWriter(archive, rank))));
    job.report_rank_done(rank, trace.ranks());
  }
  check(OTF2_Archive_CloseEvtFiles(archive));
  check(OTF2_Archive_CloseDefFiles(archive));
  DefinitionWriter{check(OTF2_Archive_GetGlobalDefWriter(archive)), check, timeline}.write(events,
                                                                                           length);
}

}  // namespace
}  // namespace otf2

void write_otf2(const Trace& trace, const Job& job) {
  StagedOutput output{job.output, StagedOutput::Kind::directory};
  Timeline timeline{trace, job};
  const otf2::Checker check{job.output.string(), "cannot write the OTF2 archive",
                            "choose a writable directory with free space"};
  // One chunk must hold the list of all ranks.
  const std::uint64_t definition_chunk =
      std::clamp<std::uint64_t>(10ULL * trace.ranks(), OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
  otf2::Owned<OTF2_Archive, OTF2_Archive_Close> archive{check(
      OTF2_Archive_Open(output.path().c_str(), "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                        definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE))};
  otf2::write_archive(archive.get(), check, timeline, job);
  check(OTF2_Archive_Close(archive.release()));
  check.check_reported();
  output.commit();
  job.remarks.say("OTF2 holds each collective's total sizes, and no call sites or topologies");
}

}  // namespace gapsim::formats
