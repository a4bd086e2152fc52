#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <unordered_map>

#include "sim/convert/otf2_library.hpp"
#include "sim/trace/communicators.hpp"

namespace gapsim::formats::otf2 {

/// None for null.
std::vector<Rank> members_of(const Group* group);

/// A communicator of the archive.
struct Comm {
  CommunicatorId id{};
  const Group* group = nullptr;  ///< Null for MPI_COMM_SELF.
  const Group* remote = nullptr;
  bool global_ranks = false;  ///< Its events number ranks as the world does.
  OTF2_CommRef stored_id = 0;

  [[nodiscard]] int size() const { return group == nullptr ? 1 : group->size(); }
  [[nodiscard]] int position_of(Rank rank) const {
    return group == nullptr ? 0 : group->position_of(rank);
  }
};

/// The events that matter to a replay, checked, with ranks numbered as in the world.
struct Event {
  enum class Kind : std::uint8_t {
    enter,
    leave,
    flush,
    switched_off,
    send,
    isend,
    send_done,
    receive,
    irecv,
    receive_done,
    cancelled,
    collective_begin,
    collective_end,
    collective_start,
    collective_done,
  };

  Kind kind{};
  Nanoseconds time{};                   ///< On the rank's own clock.
  Nanoseconds until{};                  ///< Of a flush.
  const std::string* region = nullptr;  ///< Its name.
  const Comm* comm = nullptr;
  Rank peer = no_rank;  ///< Or the root.
  std::int32_t tag = 0;
  Bytes sent{};  ///< Or a message's size.
  Bytes received{};
  std::uint64_t request = 0;
  OTF2_CollectiveOp collective = 0;
};

/// What the global definitions say about MPI.
struct Definitions {
  struct Process {
    OTF2_LocationRef location = 0;
    std::uint64_t events = 0;
    std::string host;  ///< Empty if unknown.
  };

  std::uint64_t ticks_per_second = 0;
  std::uint64_t first_tick = 0;
  std::vector<Process> ranks;
  std::size_t other_threads = 0;
  bool eztrace = false;
  std::unordered_map<OTF2_RegionRef, std::string> regions;
  std::map<OTF2_GroupRef, Group> groups;
  std::unordered_map<OTF2_CommRef, Comm> comms;
};

Definitions read_definitions(OTF2_Reader* reader, const Checker& check);

/// An archive, opened to read each rank once.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& anchor);

  [[nodiscard]] const Definitions& definitions() const { return definitions_; }
  [[nodiscard]] Rank ranks() const { return static_cast<Rank>(definitions_.ranks.size()); }
  /// Returns the offsets of the rank's clock.
  std::vector<ClockOffset> read(Rank rank, const std::function<void(const Event&)>& on_event);

 private:
  Checker check_;
  Owned<OTF2_Reader, OTF2_Reader_Close> reader_;
  Definitions definitions_;
  bool has_local_definitions_ = false;
};

}  // namespace gapsim::formats::otf2
