// Reads GOAL. Each message starts without blocking, and is waited for just before the first
// operation that requires it.

#include <algorithm>
#include <utility>

#include "sim/convert/goal_graph.hpp"
#include "sim/convert/request_slots.hpp"
#include "sim/convert/text_input.hpp"
#include "sim/trace/trace_writer.hpp"

namespace gapsim::formats {
namespace goal {
namespace {

class RankWriter {
 public:
  RankWriter(TraceWriter& writer, const std::vector<Node>& nodes, const std::string& source)
      : writer_{writer}, nodes_{nodes}, source_{source}, pending_(nodes.size(), blocking) {}

  /// Returns how many operations follow one that they do not depend on.
  std::uint64_t write(const std::vector<NodeIndex>& order) {
    std::uint64_t serialised = 0;
    append("MPI_Init", {});
    for (std::size_t at = 0; at < order.size(); ++at) {
      const Node& node = nodes_[order[at]];
      for (const Edge& edge : node.needs) {
        if (!edge.on_start) {
          collect(edge.node);
        }
      }
      wait();
      const bool last = at + 1 == order.size();
      const auto needed = [&](bool to_end) {
        return std::ranges::any_of(nodes_[order[at + 1]].needs, [&](const Edge& edge) {
          return edge.node == order[at] && !(to_end && edge.on_start);
        });
      };
      start(order[at], last || needed(true));
      serialised += last || needed(false) ? 0 : 1;
    }
    std::ranges::for_each(order, [&](NodeIndex index) { collect(index); });
    wait();
    append("MPI_Finalize", {});
    return serialised;
  }

 private:
  void append(std::string_view function, Call call) {
    call.function = writer_.function(function);
    writer_.append(call, std::exchange(compute_, 0ns));
  }

  void start(NodeIndex index, bool blocks) {
    const Node& node = nodes_[index];
    const auto fail = [&](auto cause, auto fix) {
      throw InputError{{source_, node.line}, cause, fix};
    };
    if (node.operation == Operation::local) {
      compute_ += Nanoseconds{node.amount};
      if (compute_ > max_interval) {
        fail("over 52 days of computation lie between two messages", "give times in nanoseconds");
      }
      return;
    }
    pending_[index] = blocks ? blocking : slots_.take(fail);
    const bool sends = node.operation == Operation::send;
    append(blocks ? (sends ? "MPI_Send" : "MPI_Recv") : (sends ? "MPI_Isend" : "MPI_Irecv"),
           {.operation = node.operation,
            .peer = node.peer,
            .tag = node.tag,
            .request = pending_[index],
            .bytes = Bytes{node.amount}});
  }

  void collect(NodeIndex index) {
    if (const RequestSlot slot = std::exchange(pending_[index], blocking); slot != blocking) {
      collected_.push_back(slot);
      slots_.give_back(slot);
    }
  }

  void wait() {
    if (!collected_.empty()) {
      append(collected_.size() == 1 ? "MPI_Wait" : "MPI_Waitall",
             {.operation = Operation::wait, .values = collected_});
      collected_.clear();
    }
  }

  TraceWriter& writer_;
  const std::vector<Node>& nodes_;
  const std::string& source_;
  std::vector<RequestSlot> pending_;
  RequestSlots slots_;
  std::vector<std::int64_t> collected_;
  Nanoseconds compute_{};
};

}  // namespace
}  // namespace goal

bool is_goal(const std::filesystem::path& input) {
  return head_of(input).find("num_ranks") != std::string::npos;
}

void read_goal(const std::filesystem::path& input, const Job& job) {
  const goal::Graph graph = goal::parse_graph(input, job.remarks);
  const auto orders = goal::start_order(graph, input.native());
  const auto ranks = static_cast<Rank>(graph.size());
  TraceWriter writer{job.output, ranks};
  std::uint64_t serialised = 0;
  for (Rank rank = 0; rank < ranks; ++rank) {
    writer.begin_rank(rank);
    serialised += goal::RankWriter{writer, graph[rank], input.native()}.write(orders[rank]);
    job.report_rank_done(rank, ranks);
  }
  writer.commit();
  if (serialised > 0) {
    job.remarks.say("every dependency is kept, and the order that GOAL leaves open for " +
                    counted(serialised, "operation") +
                    " is fixed as on LogGOPSim's default machine");
  }
}

}  // namespace gapsim::formats
