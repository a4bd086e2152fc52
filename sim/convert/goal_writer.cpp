// Writes GOAL, the dependency graphs that LogGOPSim runs, with times in nanoseconds. Line order
// means nothing there, so each operation names what it follows.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "sim/base/staged_output.hpp"
#include "sim/convert/lowering.hpp"
#include "sim/convert/text_output.hpp"

namespace gapsim::formats {
namespace {

class GoalWriter : public MessageFormat {
 public:
  explicit GoalWriter(TextFile& file) : file_{file} {}

  void begin_rank() {
    last_label_ = 0;
    frontier_.clear();
    pending_.clear();
  }

  void compute(Nanoseconds time) override {
    file_.print("l{}: calc {}\n", ++last_label_, time.count());
    follow_frontier(blocking);
  }

  void sleep(Nanoseconds time) override { compute(time); }

  void transfer(const Transfer& transfer) override {
    // LogGOPSim charges for the size less one, so an empty message is written as the one byte
    // that costs the same.
    file_.print("l{}: {} {}b {} {} tag {}\n", ++last_label_, transfer.sends ? "send" : "recv",
                std::max<std::uint64_t>(count(transfer.bytes), 1), transfer.sends ? "to" : "from",
                transfer.peer == any_rank ? -1 : transfer.peer, transfer.tag);
    follow_frontier(transfer.request);
  }

  void wait(std::span<const std::int64_t> requests) override {
    for (const std::int64_t request : requests) {
      if (const auto found = pending_.extract(static_cast<RequestSlot>(request))) {
        for (const Dependency& dependency : found.mapped()) {
          add_to_frontier(dependency);
        }
      }
    }
  }

  bool collective(const Call& /*call*/) override { return false; }

  void begin_background() override { foreground_ = frontier_; }

  void end_background(RequestSlot request) override {
    pending_[request] = std::exchange(frontier_, foreground_);
  }

 private:
  struct Dependency {
    std::uint64_t label = 0;
    bool on_start = false;  ///< Rather than on its end.
  };

  void follow_frontier(RequestSlot request) {
    for (const Dependency& dependency : frontier_) {
      file_.print("l{} {} l{}\n", last_label_, dependency.on_start ? "irequires" : "requires",
                  dependency.label);
    }
    frontier_ = {{last_label_, request != blocking}};
    if (request != blocking) {
      pending_[request] = {{last_label_, false}};
    }
  }

  void add_to_frontier(const Dependency& dependency) {
    // The first is the last operation written, whose end implies its start.
    if (!frontier_.empty() && frontier_[0].label == dependency.label) {
      frontier_[0].on_start = frontier_[0].on_start && dependency.on_start;
    } else {
      frontier_.push_back(dependency);
    }
  }

  TextFile& file_;
  std::uint64_t last_label_ = 0;
  std::vector<Dependency> frontier_;  ///< What the next operation follows.
  std::vector<Dependency> foreground_;
  std::unordered_map<RequestSlot, std::vector<Dependency>> pending_;
};

}  // namespace

void write_goal(const Trace& trace, const Job& job) {
  StagedOutput output{job.output, StagedOutput::Kind::file};
  TextFile file{output.path()};
  GoalWriter writer{file};
  Lowering lowering{trace, job, writer};
  if (trace.counts_flops()) {
    job.remarks.say("GOAL counts time, so each flop is written as a nanosecond");
  }
  file.print("num_ranks {}\n", trace.ranks());
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    file.print("\nrank {} {{\n", rank);
    writer.begin_rank();
    lowering.write_rank(rank);
    file.print("}}\n");
  }
  file.close();
  output.commit();
}

}  // namespace gapsim::formats
