#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/trace/format/notes.hpp"

namespace gapsim {

/// Ranks in order.
class Group {
 public:
  /// `size` consecutive ranks.
  Group(Rank first, int size) : first_{first}, size_{size} {}
  explicit Group(const std::vector<Rank>& members);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Rank operator[](int position) const {
    return members_.empty() ? first_ + position : members_[position];
  }
  /// -1 for a rank that is not a member.
  [[nodiscard]] int position_of(Rank rank) const;

 private:
  Rank first_ = 0;
  int size_ = 0;
  std::vector<Rank> members_;  ///< Empty if consecutive.
  std::vector<int> by_rank_;   ///< Positions, ascending by rank.
};

/// A communicator as one of its members sees it. Positions past its own group are remote.
struct Membership {
  const Group* own = nullptr;  ///< Null for MPI_COMM_SELF.
  const Group* remote = nullptr;
  int position = 0;
  bool first_group = true;

  [[nodiscard]] int size() const { return own == nullptr ? 1 : own->size(); }
  [[nodiscard]] int remote_size() const { return remote == nullptr ? 0 : remote->size(); }
  /// Of another member.
  [[nodiscard]] Rank rank_at(int other) const {
    return other < own->size() ? (*own)[other] : (*remote)[other - own->size()];
  }
  /// -1 for a rank that is not a member.
  [[nodiscard]] int position_of(Rank rank) const;
};

/// The communicators of a trace, numbered densely: the world, self, and then the rest.
class Communicators {
 public:
  struct Entry {
    const Group* group = nullptr;
    const Group* remote = nullptr;
    std::vector<std::int32_t> dimensions;
    std::vector<std::int32_t> periodic;
  };

  /// Starts with the world of `launched` ranks, and self.
  void start(Rank launched, Rank ranks);
  /// Throws FormatError for a member that is repeated or not in the trace.
  void define(Communicator note);

  /// The dense number of the communicator that was written as `stored`.
  [[nodiscard]] std::optional<CommunicatorId> find(CommunicatorId stored) const {
    if (stored <= CommunicatorId::self) {
      return stored;
    }
    const auto found = dense_.find(stored);
    return found == dense_.end() ? std::nullopt : std::optional{found->second};
  }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Entry& operator[](CommunicatorId id) const {
    return entries_[static_cast<std::size_t>(id)];
  }
  /// Its position is -1 if `rank` is not a member.
  [[nodiscard]] Membership seen_by(Rank rank, CommunicatorId id) const;

 private:
  const Group* shared_group(const std::vector<Rank>& members);

  Rank ranks_ = 0;
  std::deque<Group> groups_;
  /// Programs duplicate communicators by the thousand; those share their groups.
  std::map<std::vector<Rank>, const Group*> known_groups_;
  std::vector<Entry> entries_;
  std::unordered_map<CommunicatorId, CommunicatorId> dense_;
};

}  // namespace gapsim
