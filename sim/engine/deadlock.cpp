#include "sim/engine/deadlock.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text.hpp"
#include "sim/mpi/world.hpp"

namespace gapsim {
namespace {

/// A rank waits for one side of a message.
struct Obstacle {
  Rank rank = 0;
  Rank partner = 0;
  const Message* message = nullptr;
  bool sending = false;
  Bytes size{};
};

constexpr std::size_t max_lines = 12;

void find_obstacles(const World& world, Rank rank, const Waiter& waiter,
                    std::vector<Obstacle>& found) {
  std::vector<const Waiter*> waiters{&waiter};
  while (!waiters.empty()) {
    const Waiter& next = *waiters.back();
    waiters.pop_back();
    for (const Request request : next.requests) {
      const Message& message = world.messages[request.message()];
      if (world.completion(request) != never) {
        continue;
      }
      const bool sending = request.side() == Request::Side::send;
      if (message.envelope.source == no_rank) {
        waiters.push_back(&world.tasks[message.next].waiter);
      } else {
        found.push_back({rank, sending ? message.destination : message.envelope.source, &message,
                         sending, sending ? world.held[request.message()].size : 0_B});
      }
    }
  }
}

using WaitGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Obstacle>;

/// Keeps the path of a depth-first search, and the first cycle that closes on it.
class CycleFinder : public boost::default_dfs_visitor {
 public:
  explicit CycleFinder(std::vector<Obstacle>& cycle) : cycle_{&cycle} {}

  void tree_edge(WaitGraph::edge_descriptor edge, const WaitGraph& graph) {
    path_.push_back(graph[edge]);
  }
  void finish_vertex(WaitGraph::vertex_descriptor /*rank*/, const WaitGraph& /*graph*/) {
    if (!path_.empty()) {
      path_.pop_back();
    }
  }
  void back_edge(WaitGraph::edge_descriptor edge, const WaitGraph& graph) {
    if (cycle_->empty()) {
      cycle_->assign(std::ranges::find(path_, graph[edge].partner, &Obstacle::rank), path_.end());
      cycle_->push_back(graph[edge]);
    }
  }

 private:
  std::vector<Obstacle>* cycle_;
  std::vector<Obstacle> path_;
};

std::vector<Obstacle> find_cycle(const std::vector<Obstacle>& obstacles, Rank ranks) {
  WaitGraph graph(static_cast<std::size_t>(ranks));
  for (const Obstacle& obstacle : obstacles) {
    if (obstacle.partner >= 0) {
      boost::add_edge(obstacle.rank, obstacle.partner, obstacle, graph);
    }
  }
  std::vector<Obstacle> cycle;
  boost::depth_first_search(graph, boost::visitor(CycleFinder{cycle}));
  return cycle;
}

std::string describe(const World& world, const Obstacle& obstacle) {
  const Process& process = world.processes[obstacle.rank];
  const Message& message = *obstacle.message;
  const std::int32_t tag = message.envelope.tag;
  std::string need = obstacle.sending ? "to receive " + to_text(obstacle.size) : "to send";
  if (is_internal(tag)) {
    need = "to take part";
  } else if (tag != any_tag) {
    need += fmt::format(" with tag {}", tag);
  }
  const bool finished =
      obstacle.partner >= 0 && world.processes[obstacle.partner].stage == Stage::finished;
  return fmt::format("  rank {} waits in {} (record {}) for {} {}{}\n", obstacle.rank,
                     printable(world.trace.name_of(*process.call)), process.cursor.number(),
                     obstacle.partner < 0 ? "any rank" : fmt::format("rank {}", obstacle.partner),
                     need, finished ? ", which has finished" : "");
}

std::string remedy(const std::vector<Obstacle>& obstacles) {
  const auto held_by_size = [](const Obstacle& obstacle) {
    return obstacle.sending && obstacle.message->protocol >= Protocol::put;
  };
  const auto send = std::ranges::find_if(obstacles, held_by_size);
  if (send == obstacles.end()) {
    return "check that the ranks' sends, receives and collectives pair up; 'gapsim dump' lists "
           "them";
  }
  return fmt::format(
      "a send above the eager limit waits for its receive: raise eager_limit to {}B or more, or "
      "post the receives first in the program",
      count(send->size));
}

[[noreturn]] void fail(const World& world, std::string_view cause,
                       const std::vector<Obstacle>& obstacles, std::vector<Rank> cycle) {
  std::string text = fmt::format("{}: deadlock: {}\n", world.trace.directory().string(), cause);
  for (std::size_t line = 0; line < std::min(obstacles.size(), max_lines); ++line) {
    text += describe(world, obstacles[line]);
  }
  if (obstacles.size() > max_lines) {
    text += fmt::format("  and {} more\n", with_commas(obstacles.size() - max_lines));
  }
  throw Deadlock{text + "  fix: " + remedy(obstacles), std::move(cycle)};
}

}  // namespace

void check_for_deadlock(const World& world) {
  std::vector<Obstacle> obstacles;
  for (const Process& process : world.processes) {
    if (process.stage != Stage::finished) {
      find_obstacles(world, process.rank, process.waiter, obstacles);
    }
  }
  if (obstacles.empty()) {
    return;
  }
  const std::vector<Obstacle> cycle = find_cycle(obstacles, world.trace.ranks());
  if (!cycle.empty()) {
    std::vector<Rank> ranks(cycle.size());
    std::ranges::transform(cycle, ranks.begin(), &Obstacle::rank);
    fail(world, fmt::format("a cycle of {}", counted(ranks.size(), "rank")), cycle, ranks);
  }
  if (world.trace.complete()) {
    // The rest only wait for these.
    std::erase_if(obstacles, [&](const Obstacle& obstacle) {
      return obstacle.partner >= 0 && world.processes[obstacle.partner].stage != Stage::finished;
    });
    fail(world, "a call is never matched", obstacles, {});
  }
}

}  // namespace gapsim
