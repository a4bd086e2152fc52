// A rank of a trace does one thing after another, so a graph has to be put in order. An order
// chosen rank by rank could make two ranks wait for each other; that of a real run cannot.

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>
#include <utility>

#include "sim/base/error.hpp"
#include "sim/convert/goal_graph.hpp"

namespace gapsim::formats::goal {
namespace {

// LogGOPSim's defaults, in nanoseconds.
constexpr double latency = 2500;
constexpr double overhead = 1500;
constexpr double gap_per_byte = 6;
constexpr std::uint64_t eager_limit = 65535;

class NominalRun {
 public:
  explicit NominalRun(const Graph& graph) : graph_{graph}, ranks_(graph.size()) {
    for (Rank rank = 0; rank < std::ssize(graph); ++rank) {
      std::vector<NodeState>& nodes = ranks_[rank].nodes;
      nodes.resize(graph[rank].size());
      for (NodeIndex index = 0; index < nodes.size(); ++index) {
        nodes[index].missing = graph[rank][index].needs.size();
        for (const Edge& edge : graph[rank][index].needs) {
          nodes[edge.node].followers.push_back({index, edge.on_start});
        }
        if (nodes[index].missing == 0) {
          ready_.emplace(0, rank, index);
        }
      }
    }
  }

  std::vector<std::vector<NodeIndex>> order(const std::string& source) {
    run();
    // What is left waits for a message in vain. It is kept, so that a replay can say why.
    matching_ = false;
    for (Rank rank = 0; rank < std::ssize(ranks_); ++rank) {
      for (const NodeIndex index : ranks_[rank].order) {
        finish(rank, index, 0);
      }
    }
    run();
    std::vector<std::vector<NodeIndex>> orders;
    for (RankState& rank : ranks_) {
      const auto stuck =
          std::ranges::find_if(rank.nodes, [](const NodeState& node) { return node.missing > 0; });
      if (stuck != rank.nodes.end()) {
        throw InputError{{source, graph_[orders.size()][stuck - rank.nodes.begin()].line},
                         "this operation can never start: its dependencies form a cycle",
                         "remove one 'requires' of the cycle"};
      }
      orders.push_back(std::move(rank.order));
    }
    return orders;
  }

 private:
  struct NodeState {
    std::vector<Edge> followers;
    std::size_t missing = 0;
    double ready = 0;
    bool finished = false;
  };
  /// A send or a receive that has started.
  struct Side {
    Rank rank = 0;
    NodeIndex index = 0;
    double time = 0;
  };
  using Key = std::pair<Rank, std::int32_t>;  // Source and tag.
  using Queue = std::multimap<Key, Side>;
  struct RankState {
    std::vector<NodeState> nodes;
    std::vector<NodeIndex> order;
    double busy_until = 0;
    Queue posted;
    Queue unexpected;
  };
  using Start = std::tuple<double, Rank, NodeIndex>;

  void run() {
    while (!ready_.empty()) {
      const auto [time, rank, index] = ready_.top();
      ready_.pop();
      start(rank, index, time);
    }
  }

  void start(Rank rank, NodeIndex index, double ready) {
    const Node& node = graph_[rank][index];
    RankState& state = ranks_[rank];
    const double time = std::max(ready, state.busy_until);
    state.order.push_back(index);
    release(rank, index, true, time);
    if (node.operation == Operation::local || !matching_) {
      finish(rank, index, state.busy_until = time + static_cast<double>(node.amount));
    } else if (node.operation == Operation::send) {
      send({rank, index, state.busy_until = time + overhead}, node);
    } else {
      receive({rank, index, time}, node);
    }
  }

  static Queue::iterator oldest(Queue& queue, const Key& key) {
    const auto found = queue.lower_bound(key);
    return found != queue.end() && found->first == key ? found : queue.end();
  }

  void send(const Side& sender, const Node& node) {
    if (node.amount <= eager_limit) {
      finish(sender.rank, sender.index, sender.time);
    }
    Queue& posted = ranks_[node.peer].posted;
    for (const Key& key : {Key{sender.rank, node.tag}, Key{sender.rank, any_tag},
                           Key{any_rank, node.tag}, Key{any_rank, any_tag}}) {
      if (const auto found = oldest(posted, key); found != posted.end()) {
        return deliver(sender, posted.extract(found).mapped());
      }
    }
    ranks_[node.peer].unexpected.emplace(Key{sender.rank, node.tag}, sender);
  }

  void receive(const Side& receiver, const Node& node) {
    Queue& unexpected = ranks_[receiver.rank].unexpected;
    const auto fits = [&](const Queue::value_type& entry) {
      return (node.peer == any_rank || node.peer == entry.first.first) &&
             (node.tag == any_tag || node.tag == entry.first.second);
    };
    const auto found = node.peer == any_rank ? std::ranges::find_if(unexpected, fits)
                                             : unexpected.lower_bound({node.peer, node.tag});
    if (found != unexpected.end() && fits(*found)) {
      deliver(unexpected.extract(found).mapped(), receiver);
    } else {
      ranks_[receiver.rank].posted.emplace(Key{node.peer, node.tag}, receiver);
    }
  }

  void deliver(const Side& sender, const Side& receiver) {
    const auto bytes = static_cast<double>(graph_[sender.rank][sender.index].amount);
    const double time = std::max(sender.time + latency + bytes * gap_per_byte, receiver.time);
    finish(sender.rank, sender.index, time);
    finish(receiver.rank, receiver.index, time + overhead);
  }

  void finish(Rank rank, NodeIndex index, double time) {
    if (!std::exchange(ranks_[rank].nodes[index].finished, true)) {
      release(rank, index, false, time);
    }
  }

  void release(Rank rank, NodeIndex index, bool on_start, double time) {
    std::vector<NodeState>& nodes = ranks_[rank].nodes;
    for (const Edge& edge : nodes[index].followers) {
      NodeState& follower = nodes[edge.node];
      if (edge.on_start == on_start) {
        follower.ready = std::max(follower.ready, time);
        if (--follower.missing == 0) {
          ready_.emplace(follower.ready, rank, edge.node);
        }
      }
    }
  }

  const Graph& graph_;
  std::vector<RankState> ranks_;
  std::priority_queue<Start, std::vector<Start>, std::greater<>> ready_;
  bool matching_ = true;
};

}  // namespace

std::vector<std::vector<NodeIndex>> start_order(const Graph& graph, const std::string& source) {
  return NominalRun{graph}.order(source);
}

}  // namespace gapsim::formats::goal
