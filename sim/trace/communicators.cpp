#include "sim/trace/communicators.hpp"

#include <algorithm>
#include <numeric>

namespace gapsim {

Group::Group(const std::vector<Rank>& members)
    : first_{members.front()}, size_{static_cast<int>(members.size())} {
  if (std::ranges::adjacent_find(members, [](Rank a, Rank b) { return b != a + 1; }) !=
      members.end()) {
    members_ = members;
    by_rank_.resize(members.size());
    std::iota(by_rank_.begin(), by_rank_.end(), 0);
    std::ranges::sort(by_rank_, {}, [&](int position) { return members[position]; });
  }
}

int Group::position_of(Rank rank) const {
  if (members_.empty()) {
    return rank >= first_ && rank - first_ < size_ ? rank - first_ : -1;
  }
  const auto found =
      std::ranges::lower_bound(by_rank_, rank, {}, [&](int at) { return members_[at]; });
  return found != by_rank_.end() && members_[*found] == rank ? *found : -1;
}

int Membership::position_of(Rank rank) const {
  if (own == nullptr) {
    return 0;
  }
  const int near = own->position_of(rank);
  const int far = near >= 0 || remote == nullptr ? -1 : remote->position_of(rank);
  return far < 0 ? near : own->size() + far;
}

void Communicators::start(Rank launched, Rank ranks) {
  ranks_ = ranks;
  entries_ = {{.group = &groups_.emplace_back(0, launched)}, {}};
}

void Communicators::define(Communicator note) {
  if (find(note.id)) {
    return;
  }
  std::vector<Rank> all = note.members;
  all.insert(all.end(), note.remote_members.begin(), note.remote_members.end());
  std::ranges::sort(all);
  if (note.members.empty() || all.front() < 0 || all.back() >= ranks_ ||
      std::ranges::adjacent_find(all) != all.end()) {
    throw FormatError{"a communicator repeats a rank, or names one that the trace lacks"};
  }
  dense_.emplace(note.id, CommunicatorId{entries_.size()});
  entries_.push_back({shared_group(note.members), shared_group(note.remote_members),
                      std::move(note.dimensions), std::move(note.periodic)});
}

const Group* Communicators::shared_group(const std::vector<Rank>& members) {
  if (members.empty()) {
    return nullptr;
  }
  const Group*& group = known_groups_[members];
  if (group == nullptr) {
    group = &groups_.emplace_back(members);
  }
  return group;
}

Membership Communicators::seen_by(Rank rank, CommunicatorId id) const {
  const Entry& entry = (*this)[id];
  if (entry.group == nullptr) {
    return {};
  }
  const int position = entry.group->position_of(rank);
  if (position >= 0 || entry.remote == nullptr) {
    return {entry.group, entry.remote, position, true};
  }
  return {entry.remote, entry.group, entry.remote->position_of(rank), false};
}

}  // namespace gapsim
