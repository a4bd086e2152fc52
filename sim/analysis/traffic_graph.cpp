#include "sim/analysis/traffic_graph.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>

namespace gapsim {
namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double>;
using Vertex = std::size_t;

/// Two sides, improved by the method of Fiduccia and Mattheyses: move the vertex that gains most,
/// never the same one twice, and keep the best state on the way.
class Bisection {
 public:
  /// The first `size` of `order` are side 0.
  Bisection(const Graph& graph, const std::vector<Vertex>& order, std::size_t size)
      : graph_{&graph}, side_(order.size(), 1) {
    for (std::size_t at = 0; at < size; ++at) {
      side_[order[at]] = 0;
    }
  }

  /// Moves `more` vertices to side 0, each time the one that is most tied to it.
  void grow(std::size_t more) {
    start_pass();
    for (; more > 0; --more) {
      move_best(1);
    }
  }

  void improve() {
    constexpr int most_passes = 6;
    for (int pass = 0; pass < most_passes && improve_once(); ++pass) {
    }
  }

  [[nodiscard]] double cut() const { return cut_; }
  [[nodiscard]] int side(Vertex vertex) const { return side_[vertex]; }

 private:
  void start_pass() {
    gain_.assign(side_.size(), 0);
    moved_.assign(side_.size(), false);
    queues_ = {};
    cut_ = 0;
    for (Vertex vertex = 0; vertex < side_.size(); ++vertex) {
      for (const auto edge : boost::make_iterator_range(out_edges(vertex, *graph_))) {
        const bool crosses = side_[target(edge, *graph_)] != side_[vertex];
        gain_[vertex] += crosses ? (*graph_)[edge] : -(*graph_)[edge];
        cut_ += crosses ? (*graph_)[edge] / 2 : 0;
      }
      queues_[side_[vertex]].emplace(gain_[vertex], vertex);
    }
  }

  Vertex move_best(int from) {
    auto& queue = queues_[from];
    while (moved_[queue.top().second] || queue.top().first != gain_[queue.top().second]) {
      queue.pop();
    }
    const Vertex vertex = queue.top().second;
    moved_[vertex] = true;
    side_[vertex] = 1 - from;
    cut_ -= gain_[vertex];
    for (const auto edge : boost::make_iterator_range(out_edges(vertex, *graph_))) {
      if (const Vertex other = target(edge, *graph_); !moved_[other]) {
        gain_[other] += (side_[other] == from ? 2 : -2) * (*graph_)[edge];
        queues_[side_[other]].emplace(gain_[other], other);
      }
    }
    return vertex;
  }

  bool improve_once() {
    constexpr std::size_t patience = 256;
    start_pass();
    const auto first_side = static_cast<std::size_t>(std::ranges::count(side_, 0));
    double best = cut_;
    std::size_t kept = 0;
    std::vector<Vertex> moves;
    while (moves.size() <
           std::min(2 * std::min(first_side, side_.size() - first_side), kept + patience)) {
      moves.push_back(move_best(0));
      moves.push_back(move_best(1));
      if (cut_ < best - 1e-9 * std::abs(best)) {
        best = cut_;
        kept = moves.size();
      }
    }
    for (; moves.size() > kept; moves.pop_back()) {
      side_[moves.back()] ^= 1;
    }
    cut_ = best;
    return kept > 0;
  }

  const Graph* graph_;
  std::vector<int> side_;
  std::vector<double> gain_;
  std::vector<bool> moved_;
  std::array<std::priority_queue<std::pair<double, Vertex>>, 2> queues_;
  double cut_ = 0;
};

/// One connected part after another, each from its lowest vertex outward.
std::vector<Vertex> breadth_first_order(const Graph& graph) {
  std::vector<Vertex> order;
  std::vector<boost::default_color_type> colours(num_vertices(graph), boost::white_color);
  const auto recorder = boost::make_bfs_visitor(boost::write_property(
      boost::identity_property_map{}, std::back_inserter(order), boost::on_discover_vertex{}));
  boost::queue<Vertex> frontier;
  for (Vertex start = 0; start < colours.size(); ++start) {
    if (colours[start] == boost::white_color) {
      boost::breadth_first_visit(graph, start, frontier, recorder, colours.data());
    }
  }
  return order;
}

std::vector<std::vector<std::pair<Rank, double>>> neighbors_of(Rank ranks,
                                                               std::span<const Traffic> traffic) {
  std::vector<std::vector<std::pair<Rank, double>>> neighbors(static_cast<std::size_t>(ranks));
  for (const auto& [first, second, weight] : traffic) {
    neighbors[first].emplace_back(second, weight);
    neighbors[second].emplace_back(first, weight);
  }
  return neighbors;
}

}  // namespace

GraphCutter::GraphCutter(Rank ranks, std::span<const Traffic> traffic)
    : neighbors_{neighbors_of(ranks, traffic)}, place_(static_cast<std::size_t>(ranks), -1) {}

void GraphCutter::cut(std::span<Rank> ranks, std::size_t size) {
  for (std::size_t at = 0; at < ranks.size(); ++at) {
    place_[ranks[at]] = static_cast<int>(at);
  }
  std::vector<std::pair<Vertex, Vertex>> edges;
  std::vector<double> weights;
  for (const Rank rank : ranks) {
    for (const auto& [other, weight] : neighbors_[rank]) {
      if (place_[other] >= 0) {
        edges.emplace_back(place_[rank], place_[other]);
        weights.push_back(weight);
      }
    }
  }
  const Graph graph{boost::edges_are_sorted, edges.begin(), edges.end(), weights.begin(),
                    ranks.size()};

  std::vector<Vertex> by_rank(ranks.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::array starts{Bisection{graph, by_rank, size},
                    Bisection{graph, breadth_first_order(graph), size},
                    Bisection{graph, by_rank, 1}};
  starts.back().grow(size - 1);
  for (Bisection& start : starts) {
    start.improve();
  }
  const Bisection& best = *std::ranges::min_element(starts, {}, &Bisection::cut);
  std::ranges::stable_partition(ranks, [&](Rank rank) { return best.side(place_[rank]) == 0; });
  for (const Rank rank : ranks) {
    place_[rank] = -1;
  }
}

}  // namespace gapsim
