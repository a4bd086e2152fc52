#pragma once

#include <array>
#include <vector>

#include "sim/analysis/path_tree.hpp"
#include "sim/engine/scenario.hpp"
#include "sim/network/paths.hpp"

namespace gapsim {

/// Finds the critical path while a replay streams by. Each rank, interface and message holds the
/// path that made it as late as it is; whoever waits for another takes over that one's path. It
/// must be the replay's pacer too, which tells it of computation before the call that follows.
class PathFinder final : public Observer, public Pacer {
 public:
  explicit PathFinder(const Scenario& scenario);

  Duration compute_time(Rank rank, CallNumber record, Duration start, Duration usual) override;
  void on_call(const CallEvent& call) override;
  void on_post(MessageId id, const Message& message) override;
  void on_leg(const LegEvent& leg) override;
  void on_completion(const CompletionEvent& completion) override;

  /// After the replay.
  CriticalPath critical_path(const Prediction& prediction);

 private:
  using Path = PathTree::Path;

  /// A rank's clock, or that of its non-blocking collectives.
  struct Lane {
    Path path = 0;
    Duration overhead{};  ///< What its next stretch may hold of o, before anything else.
    Duration copying{};   ///< And then of G.
  };

  /// When an interface began its latest message.
  struct Outlet {
    Path path = 0;
    Duration gap{};
  };

  struct Actor {
    PathTree::Owner owner;
    Lane own;
    Lane background;
    std::array<Outlet, 2> outlets;
  };

  /// A message's latest leg.
  struct Journey {
    Path start = 0;
    Path posted = 0;  ///< Its receiver's, when it posted the receive.
    PathTree::Owner owner;
    Duration wire{};
    Duration overhead{};
    Duration latency{};
    Duration receive_overhead{};
  };

  Journey& journey(MessageId id);
  Lane& lane_for(Rank rank, const Message& message, Duration time);
  void add(Path& path, PathTree::Owner owner, PathPart part, Duration most, Duration until);
  Path catch_up(Lane& lane, Rank rank, Duration until);
  Path travel(const Journey& leg, Duration until, bool with_latency = true);
  Path cause_of_step(const LegEvent& leg, Rank actor, const Journey& before);
  Path behind(const Outlet& outlet, Path own, PathTree::Owner owner, Duration until);
  Path end_of_send(const CompletionEvent& completion);
  const PathCost& empty_cost(Rank from, Rank to);
  void compact_if_due();

  const Scenario& scenario_;
  Paths costs_;
  PathTree tree_;
  std::size_t compact_at_;
  std::vector<Actor> actors_;
  std::vector<Journey> journeys_;
};

}  // namespace gapsim
