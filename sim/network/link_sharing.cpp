// The `links` model. Every link divides its time evenly among the flows that cross it, and a flow
// ends once all its links have served it. Links are independent of each other, as they are behind
// buffered switches, so an event touches one route and never a whole component of the network.

#include <utility>
#include <vector>

#include "sim/base/event_queue.hpp"
#include "sim/network/fair_share.hpp"
#include "sim/network/sharing.hpp"

namespace gapsim {
namespace {

/// Data of about one frame is not interleaved with anything: it queues behind other such packets,
/// and passes between the frames of longer flows.
constexpr Bytes packet_size = 2_KiB;

class LinkSharing final : public Sharing {
 public:
  LinkSharing(Paths& paths, NodeId nodes) : paths_{paths}, nodes_{static_cast<LinkId>(nodes)} {}

  [[gnu::flatten]] std::optional<Duration> start(const Flow& flow) override {
    Duration end = flow.alone_end;
    if (flow.load <= packet_size) {
      for_each_link(flow, [&](LinkId link, Duration work, Duration burst) {
        end = std::max(end, pass_packet(link, flow.start, work, burst));
      });
      return end;
    }

    unfinished_parts_[flow.id] = 1;
    for_each_link(flow, [&](LinkId link, Duration work, Duration burst) {
      end = std::max(end, join(link, flow, work, burst));
    });
    // Flows that end together leave in the order in which they began, which keeps the queue sorted.
    events_.push(end, (started_++ << 32U | flow.id) % link_label);
    return std::nullopt;
  }

  [[gnu::flatten]] FlowEnd advance(Duration until) override {
    while (!events_.empty() && events_.next_time() <= until) {
      const auto [time, label] = events_.pop();
      const PoolId flow =
          label < link_label ? static_cast<PoolId>(label) : serve(static_cast<LinkId>(label), time);
      if (flow != no_id && --unfinished_parts_[flow] == 0) {
        return {flow, time};
      }
    }
    return {};
  }

 private:
  /// Most links carry one flow at a time. They need no event: the flow's own end covers them.
  struct Link {
    Duration paid_until{};  ///< The token bucket's clock: the end of all work taken so far.
    Duration packets_until{};
    PoolId sole_flow = no_id;
    PoolId crowd = no_id;
  };

  /// The flows of a link on which traffic has met.
  struct Crowd {
    FairShare server;
    Duration alarm = never;
  };

  static constexpr std::uint64_t link_label = std::uint64_t{1} << 63U;

  /// Links are numbered as the nodes' memory channels, and then the topology's.
  template <class Visit>
  void for_each_link(const Flow& flow, Visit visit) {
    const Medium& medium = paths_.medium(flow.from, flow.to);
    const Bytes burst = medium.transport->burst;
    if (flow.from == flow.to) {
      visit(static_cast<LinkId>(flow.from), medium.shared_rate * flow.load,
            medium.shared_rate * burst);
    } else if (paths_.platform().topology == nullptr) {
      const Duration work = medium.transport->wire_rate() * flow.load;
      visit(nodes_ + link_out_of(flow.from), work, medium.burst);
      visit(nodes_ + link_into(flow.to), work, medium.burst);
    } else {
      for (const Hop& hop : paths_.route(flow.from, flow.to).hops) {
        visit(nodes_ + hop.link, hop.rate * flow.load, hop.rate * burst);
      }
    }
  }

  /// Takes `work` onto a link, whose sole flow, if it is still running, becomes a crowd.
  Link& load(LinkId id, Duration now, Duration work, Duration burst) {
    if (id >= links_.size()) [[unlikely]] {
      links_.resize(std::size_t{id} + id / 2 + 1);
    }
    Link& link = links_[id];
    if (link.sole_flow != no_id && link.paid_until - burst > now) [[unlikely]] {
      const Duration resumes = std::max(now, link.packets_until);
      link.crowd = crowds_.acquire();
      Crowd& crowd = crowds_[link.crowd];
      crowd.server.restart(resumes);
      crowd.server.add(now, link.paid_until - burst - resumes, link.sole_flow);
      ++unfinished_parts_[link.sole_flow];
    }
    link.sole_flow = no_id;
    link.paid_until = std::max(link.paid_until, now) + work;
    if (link.paid_until > horizon) [[unlikely]] {
      throw_beyond_horizon(paths_.platform());
    }
    return link;
  }

  Duration pass_packet(LinkId id, Duration now, Duration work, Duration burst) {
    Link& link = load(id, now, work, burst);
    if (link.crowd == no_id) {
      link.packets_until = link.paid_until - burst;
    } else {
      link.packets_until = std::max(link.packets_until, now) + work;
      crowds_[link.crowd].server.pause(now, link.packets_until);
      set_alarm(id);
    }
    return link.packets_until;
  }

  /// Returns the least time that the flow stays on the link.
  Duration join(LinkId id, const Flow& flow, Duration work, Duration burst) {
    Link& link = load(id, flow.start, work, burst);
    if (link.crowd == no_id) {
      link.sole_flow = flow.id;
      return link.paid_until - burst;
    }
    crowds_[link.crowd].server.add(flow.start, work, flow.id);
    ++unfinished_parts_[flow.id];
    set_alarm(id);
    return flow.start;
  }

  /// An alarm that has become too early stays, and is set again when it rings.
  void set_alarm(LinkId id) {
    Crowd& crowd = crowds_[links_[id].crowd];
    if (const Duration finish = crowd.server.next_finish(); finish < crowd.alarm) {
      crowd.alarm = finish;
      events_.push(finish, link_label | id);
    }
  }

  /// Answers a link's alarm, and returns the flow that the link has finished, if any.
  PoolId serve(LinkId id, Duration now) {
    Link& link = links_[id];
    if (link.crowd == no_id || crowds_[link.crowd].alarm != now) {
      return no_id;
    }
    Crowd& crowd = crowds_[link.crowd];
    crowd.alarm = never;
    const PoolId finished = crowd.server.next_finish() <= now ? crowd.server.finish() : no_id;
    if (crowd.server.idle()) {
      crowds_.release(std::exchange(link.crowd, no_id));
    } else {
      set_alarm(id);
    }
    return finished;
  }

  Paths& paths_;
  LinkId nodes_;
  std::vector<Link> links_;
  Pool<Crowd> crowds_;
  /// Per flow: its crowded links, and one for its own end.
  SideTable<std::uint32_t> unfinished_parts_;
  EventQueue events_;
  std::uint64_t started_ = 0;
};

}  // namespace

std::unique_ptr<Sharing> share_by_link(Paths& paths, NodeId nodes) {
  return std::make_unique<LinkSharing>(paths, nodes);
}

}  // namespace gapsim
