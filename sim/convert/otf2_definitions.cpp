#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/convert/otf2_archive.hpp"

namespace gapsim::formats::otf2 {
namespace {

/// The definitions as they are stored. They may name each other in any order.
struct Stored {
  struct Node {
    OTF2_StringRef name = 0;
    OTF2_StringRef kind = 0;
  };
  struct Thread {
    std::uint64_t events = 0;
    OTF2_LocationGroupRef process = 0;
  };
  struct Members {
    std::vector<std::uint64_t> ranks;
    bool self = false;
    bool global_ranks = false;
  };

  Definitions result;
  std::unordered_map<OTF2_StringRef, std::string> strings;
  std::unordered_map<OTF2_RegionRef, OTF2_StringRef> regions;
  std::unordered_map<OTF2_SystemTreeNodeRef, Node> nodes;
  std::set<OTF2_SystemTreeNodeRef> shared_memory;
  std::unordered_map<OTF2_LocationGroupRef, OTF2_SystemTreeNodeRef> processes;
  std::unordered_map<OTF2_LocationRef, Thread> threads;
  std::vector<std::uint64_t> mpi_threads;
  std::map<OTF2_GroupRef, Members> groups;
  std::map<OTF2_CommRef, std::pair<OTF2_GroupRef, OTF2_GroupRef>> comms;
};

Stored& stored(void* data) { return *static_cast<Stored*>(data); }

void listen_for_system(OTF2_GlobalDefReaderCallbacks* callbacks) {
  OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(
      callbacks, [](void* data, auto resolution, auto first, auto, auto) {
        stored(data).result.ticks_per_second = resolution;
        stored(data).result.first_tick = first;
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, [](void* data, auto id, auto text) {
    stored(data).strings[id] = text;
    return OTF2_CALLBACK_SUCCESS;
  });
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(
      callbacks, [](void* data, auto id, auto name, auto kind, auto) {
        stored(data).nodes[id] = {name, kind};
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeDomainCallback(
      callbacks, [](void* data, auto id, auto domain) {
        if (domain == OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY) {
          stored(data).shared_memory.insert(id);
        }
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(
      callbacks, [](void* data, auto id, auto, auto, auto node, auto) {
        stored(data).processes[id] = node;
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetLocationCallback(
      callbacks, [](void* data, auto id, auto, auto type, auto events, auto process) {
        if (type != OTF2_LOCATION_TYPE_METRIC) {
          stored(data).threads[id] = {events, process};
        }
        return OTF2_CALLBACK_SUCCESS;
      });
}

void listen_for_mpi(OTF2_GlobalDefReaderCallbacks* callbacks) {
  OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks,
                                                  [](void* data, auto id, auto name, auto...) {
                                                    stored(data).regions[id] = name;
                                                    return OTF2_CALLBACK_SUCCESS;
                                                  });
  OTF2_GlobalDefReaderCallbacks_SetGroupCallback(
      callbacks,
      [](void* data, auto id, auto, auto type, auto paradigm, auto flags, auto size, auto members) {
        if (paradigm == OTF2_PARADIGM_MPI && type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
          stored(data).mpi_threads.assign(members, members + size);
        } else if (paradigm == OTF2_PARADIGM_MPI) {
          stored(data).groups[id] = {{members, members + size},
                                     type == OTF2_GROUP_TYPE_COMM_SELF,
                                     (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0};
        }
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetCommCallback(
      callbacks, [](void* data, auto id, auto, auto group, auto, auto) {
        stored(data).comms[id] = {group, OTF2_UNDEFINED_GROUP};
        return OTF2_CALLBACK_SUCCESS;
      });
  OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(
      callbacks, [](void* data, auto id, auto, auto first, auto second, auto, auto) {
        stored(data).comms[id] = {first, second};
        return OTF2_CALLBACK_SUCCESS;
      });
}

void resolve_ranks(Stored& all, const Checker& check) {
  if (all.mpi_threads.empty() || all.mpi_threads.size() > max_ranks) {
    check.fail(fmt::format("it defines {} MPI ranks", all.mpi_threads.size()));
  }
  for (const std::uint64_t location : all.mpi_threads) {
    const auto thread = all.threads.extract(location);
    if (!thread) {
      check.fail(fmt::format("location {} is undefined, or is two ranks", location));
    }
    const OTF2_SystemTreeNodeRef node = all.processes[thread.mapped().process];
    const bool is_host =
        all.shared_memory.contains(node) || all.strings[all.nodes[node].kind] == "node";
    all.result.ranks.push_back(
        {location, thread.mapped().events, is_host ? all.strings[all.nodes[node].name] : ""});
  }
  all.result.other_threads = all.threads.size();
}

/// Null for a group that is not MPI's.
const Group* resolve_group(Stored& all, OTF2_GroupRef id, const Checker& check) {
  const auto found = all.groups.find(id);
  if (found == all.groups.end() || found->second.ranks.empty()) {
    return nullptr;
  }
  if (!all.result.groups.contains(id)) {
    const std::vector<std::uint64_t>& ranks = found->second.ranks;
    const std::set<std::uint64_t> distinct{ranks.begin(), ranks.end()};
    if (distinct.size() < ranks.size() || *distinct.rbegin() >= all.result.ranks.size()) {
      check.fail(fmt::format("group {} has a rank twice, or one that does not exist", id));
    }
    all.result.groups.emplace(id, std::vector<Rank>(ranks.begin(), ranks.end()));
  }
  return &all.result.groups.at(id);
}

void resolve_comms(Stored& all, const Checker& check) {
  bool has_world = false;
  for (const auto& [id, sides] : all.comms) {
    Comm comm{CommunicatorId{std::uint64_t{id} + 2}, resolve_group(all, sides.first, check),
              resolve_group(all, sides.second, check)};
    const Stored::Members& members = all.groups[sides.first];
    comm.global_ranks = members.global_ranks;
    if (members.self) {
      comm = {CommunicatorId::self};
    } else if (comm.group == nullptr) {
      continue;
    } else if (!has_world && members.ranks.size() == all.result.ranks.size() &&
               std::ranges::is_sorted(members.ranks)) {
      comm.id = CommunicatorId::world;
      has_world = true;
    }
    comm.stored_id = id;
    all.result.comms[id] = comm;
  }
}

}  // namespace

std::vector<Rank> members_of(const Group* group) {
  std::vector<Rank> members(group == nullptr ? 0 : group->size());
  for (int position = 0; position < std::ssize(members); ++position) {
    members[position] = (*group)[position];
  }
  return members;
}

Definitions read_definitions(OTF2_Reader* reader, const Checker& check) {
  Stored all;
  const Owned<OTF2_GlobalDefReaderCallbacks, OTF2_GlobalDefReaderCallbacks_Delete> callbacks{
      OTF2_GlobalDefReaderCallbacks_New()};
  listen_for_system(callbacks.get());
  listen_for_mpi(callbacks.get());
  OTF2_GlobalDefReader* const global = check(OTF2_Reader_GetGlobalDefReader(reader));
  check(OTF2_Reader_RegisterGlobalDefCallbacks(reader, global, callbacks.get(), &all));
  std::uint64_t read = 0;
  check(OTF2_Reader_ReadAllGlobalDefinitions(reader, global, &read));
  if (all.result.ticks_per_second == 0) {
    check.fail("it defines no clock");
  }
  for (const auto& [id, name] : all.regions) {
    all.result.regions[id] = all.strings[name];
    all.result.eztrace = all.result.eztrace || all.strings[name] == "EZTrace finalize";
  }
  resolve_ranks(all, check);
  resolve_comms(all, check);
  return std::move(all.result);
}

}  // namespace gapsim::formats::otf2
