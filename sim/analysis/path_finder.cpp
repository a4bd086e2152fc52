#include "sim/analysis/path_finder.hpp"

#include <algorithm>

namespace gapsim {
namespace {

/// Small enough to stay in the cache.
constexpr std::size_t fewest_to_compact = 1U << 15U;

bool is_first(const LegEvent& leg) {
  const Message& message = *leg.message;
  return leg.leg == Leg::request || (leg.leg == Leg::data && !needs_answer(message.protocol)) ||
         (leg.leg == Leg::reply && message.envelope.tag == one_sided_tag);
}

/// Whose CPU starts the leg.
Rank actor_of(const LegEvent& leg) {
  const bool fetched = leg.leg == Leg::data && leg.message->protocol == Protocol::get;
  return fetched ? leg.message->destination : leg.from;
}

}  // namespace

PathFinder::PathFinder(const Scenario& scenario)
    : scenario_{scenario},
      costs_{scenario.platform},
      compact_at_{fewest_to_compact},
      actors_(static_cast<std::size_t>(scenario.trace->ranks())) {
  for (Rank rank = 0; rank < scenario.trace->ranks(); ++rank) {
    actors_[rank].owner.rank = rank;
  }
}

Duration PathFinder::compute_time(Rank rank, CallNumber /*record*/, Duration start,
                                  Duration usual) {
  Actor& actor = actors_[rank];
  actor.own.path = tree_.extend(catch_up(actor.own, rank, start), actor.owner,
                                PathPart::computation, start + usual);
  return usual;
}

void PathFinder::on_call(const CallEvent& call) {
  Actor& actor = actors_[call.rank];
  if (call.call->operation == Operation::delay) {
    actor.own.path = tree_.extend(actor.own.path, actor.owner, PathPart::idle, call.end);
  }
  catch_up(actor.own, call.rank, call.end);
  if (call.call->operation == Operation::phase) {
    actor.owner.phase = call.call->tag;
  }
  compact_if_due();
}

void PathFinder::on_post(MessageId id, const Message& message) {
  Lane& lane = lane_for(message.destination, message, message.posted);
  if (message.envelope.source >= 0) {
    lane.overhead += empty_cost(message.envelope.source, message.destination).post_overhead;
  }
  journey(id).posted = catch_up(lane, message.destination, message.posted);
}

void PathFinder::on_leg(const LegEvent& leg) {
  const MessageCost& cost = *leg.cost;
  const std::vector<NodeId>& nodes = scenario_.placement.node_of_rank;
  const bool within_node = nodes[leg.from] == nodes[leg.to];
  const Rank actor = actor_of(leg);
  const PathTree::Owner owner = actors_[actor].owner;
  Journey& next = journey(leg.id);
  Lane& lane = lane_for(actor, *leg.message, leg.ready);
  Outlet& outlet = actors_[leg.from].outlets[within_node ? 1 : 0];

  const bool first = is_first(leg);
  const Path cause =
      first ? catch_up(lane, actor, leg.message->sent)
            : tree_.extend(cause_of_step(leg, actor, next), owner, PathPart::overhead, leg.ready);
  next.wire = std::min(cost.wire, leg.departure - leg.ready);
  const Duration start = leg.departure - next.wire;
  next.start = behind(outlet, cause, owner, start);
  next.owner = actors_[leg.from].owner;
  next.latency = std::max(cost.latency, Duration::zero());
  next.overhead = cost.send_overhead + cost.latency - next.latency;
  next.receive_overhead = cost.receive_overhead;
  outlet = {next.start, cost.gap - cost.wire};

  const bool takes_rank_time =
      first ||
      costs_.medium(nodes[leg.from], nodes[leg.to]).transport->progress == ProgressRule::in_calls;
  if (takes_rank_time && tree_.end(lane.path) <= leg.ready) {
    // A sender whose buffer is full resumes before its message starts.
    const PathPart held_by = outlet.gap > cost.wire ? PathPart::gap : PathPart::wire;
    lane = {start == leg.ready ? next.start : tree_.extend(cause, owner, held_by, leg.ready),
            std::max(cost.send_overhead, cost.isend_overhead),
            within_node && actor == leg.message->destination ? cost.wire : Duration::zero()};
  }
}

void PathFinder::on_completion(const CompletionEvent& completion) {
  const Message& message = *completion.message;
  const bool sends = completion.side == Request::Side::send;
  const bool goes_nowhere = message.envelope.source == no_rank;
  const Rank rank = sends && !goes_nowhere ? message.envelope.source : message.destination;
  Lane& lane = lane_for(rank, message, completion.wait_start);
  catch_up(lane, rank, completion.wait_start);
  Journey& last = journey(completion.id);
  if (completion.time > tree_.end(lane.path)) {
    if (!goes_nowhere) {
      lane.path = sends ? end_of_send(completion) : travel(last, completion.time);
    } else if (Actor& actor = actors_[rank];
               tree_.end(actor.background.path) > tree_.end(lane.path)) {
      lane.path = catch_up(actor.background, rank, completion.time);
    } else {
      lane.path = tree_.extend(lane.path, actor.owner, PathPart::idle, completion.time);
    }
  }
  if (completion.side == Request::Side::receive) {
    lane.overhead += message.receive_overhead;
    last.posted = 0;
    last.start = message.protocol == Protocol::eager ? 0 : last.start;
  }
  compact_if_due();
}

CriticalPath PathFinder::critical_path(const Prediction& prediction) {
  const auto last = static_cast<Rank>(
      std::ranges::max_element(prediction.ranks, {}, &RankTime::end) - prediction.ranks.begin());
  return tree_.summarise(catch_up(actors_[last].own, last, prediction.time));
}

PathFinder::Journey& PathFinder::journey(MessageId id) {
  if (id >= journeys_.size()) {
    journeys_.resize(std::size_t{id} + 1);
  }
  return journeys_[id];
}

PathFinder::Lane& PathFinder::lane_for(Rank rank, const Message& message, Duration time) {
  Actor& actor = actors_[rank];
  if (message.envelope.tag > task_tag(0)) {
    return actor.own;
  }
  const Duration own_time = tree_.end(actor.own.path);
  if (own_time <= time && own_time > tree_.end(actor.background.path)) {
    actor.background = actor.own;
  }
  return actor.background;
}

void PathFinder::add(Path& path, PathTree::Owner owner, PathPart part, Duration most,
                     Duration until) {
  path = tree_.extend(path, owner, part, std::min(tree_.end(path) + most, until));
}

/// The lane's path at `until`. Inside a call, what is not o or G is a reduction's sums, or a copy
/// to oneself.
PathFinder::Path PathFinder::catch_up(Lane& lane, Rank rank, Duration until) {
  if (until <= tree_.end(lane.path)) {
    return tree_.cut(lane.path, until);
  }
  const PathTree::Owner owner = actors_[rank].owner;
  add(lane.path, owner, PathPart::overhead, lane.overhead, until);
  add(lane.path, owner, PathPart::wire, lane.copying, until);
  const Platform& platform = scenario_.platform;
  const bool works = std::max(platform.reduction_rate, platform.self_copy_rate).picoseconds > 0;
  lane = {
      tree_.extend(lane.path, owner, works ? PathPart::computation : PathPart::overhead, until)};
  return lane.path;
}

/// Whatever a leg takes beyond LogGP's parts is contention.
PathFinder::Path PathFinder::travel(const Journey& leg, Duration until, bool with_latency) {
  Path path = tree_.cut(leg.start, until);
  add(path, leg.owner, PathPart::overhead, leg.overhead, until);
  add(path, leg.owner, PathPart::wire, leg.wire, until);
  add(path, leg.owner, PathPart::latency, with_latency ? leg.latency : Duration::zero(), until);
  return tree_.extend(path, leg.owner, PathPart::contention, until);
}

/// A step of a handshake waits for the leg before, for the receive, or for its rank to enter MPI.
PathFinder::Path PathFinder::cause_of_step(const LegEvent& leg, Rank actor, const Journey& before) {
  const bool answers = actor == leg.message->destination;
  const Duration begin =
      leg.ready - (leg.leg == Leg::done ? Duration::zero() : before.receive_overhead);
  if (begin > tree_.end(before.start) + before.overhead + before.wire + before.latency) {
    if (answers && tree_.end(before.posted) == begin) {
      return before.posted;
    }
    Lane lane = lane_for(actor, *leg.message, begin);
    const Duration free = tree_.end(lane.path);
    if (free <= begin && begin <= free + lane.overhead + lane.copying) {
      return catch_up(lane, actor, begin);
    }
  }
  return travel(before, begin);
}

/// The path to a leg's start, which is the interface's if the leg had to queue.
PathFinder::Path PathFinder::behind(const Outlet& outlet, Path own, PathTree::Owner owner,
                                    Duration until) {
  if (tree_.end(own) >= until) {
    return own;
  }
  Path path = tree_.end(outlet.path) <= until ? outlet.path : own;
  add(path, owner, PathPart::gap, outlet.gap, until);
  return tree_.extend(path, owner, PathPart::wire, until);
}

PathFinder::Path PathFinder::end_of_send(const CompletionEvent& completion) {
  const Message& message = *completion.message;
  const Journey& last = journey(completion.id);
  if (message.protocol == Protocol::put) {
    return travel(last, completion.time, false);
  }
  const PathTree::Owner sender = actors_[message.envelope.source].owner;
  if (message.protocol == Protocol::synchronous) {
    return tree_.extend(travel(last, completion.time - last.receive_overhead), sender,
                        PathPart::overhead, completion.time);
  }
  // The receiver's notice that it has the data, which may first have to wait for it to enter MPI.
  const PathCost notice = empty_cost(message.destination, message.envelope.source);
  const Duration seen = completion.time - notice.flight();
  Lane receiver = actors_[message.destination].own;
  Path path = message.protocol == Protocol::acknowledged && seen > message.arrival
                  ? catch_up(receiver, message.destination, seen)
                  : travel(last, std::min(message.arrival, completion.time));
  add(path, actors_[message.destination].owner, PathPart::latency, notice.latency, completion.time);
  return tree_.extend(path, sender, PathPart::overhead, completion.time);
}

const PathCost& PathFinder::empty_cost(Rank from, Rank to) {
  const std::vector<NodeId>& nodes = scenario_.placement.node_of_rank;
  return costs_.cost(nodes[from], nodes[to], 0_B);
}

void PathFinder::compact_if_due() {
  if (tree_.size() < compact_at_) [[likely]] {
    return;
  }
  std::vector<Path*> kept;
  for (Actor& actor : actors_) {
    kept.insert(kept.end(), {&actor.own.path, &actor.background.path, &actor.outlets[0].path,
                             &actor.outlets[1].path});
  }
  for (Journey& one : journeys_) {
    kept.insert(kept.end(), {&one.start, &one.posted});
  }
  tree_.compact(kept);
  compact_at_ = fewest_to_compact + 4 * tree_.size() + kept.size();
}

}  // namespace gapsim
