// Writes Paje, which ViTE draws: a container for each rank, a state for each call, and a link for
// each message. The lines of all ranks are in the order of time.

#include <algorithm>
#include <queue>

#include "sim/base/staged_output.hpp"
#include "sim/base/text.hpp"
#include "sim/convert/text_output.hpp"
#include "sim/convert/timeline.hpp"

namespace gapsim::formats {
namespace {

constexpr std::string_view preamble = R"(%EventDef PajeDefineContainerType 0
% Alias string
% Type string
% Name string
%EndEventDef
%EventDef PajeDefineStateType 1
% Alias string
% Type string
% Name string
%EndEventDef
%EventDef PajeDefineLinkType 2
% Alias string
% Type string
% StartContainerType string
% EndContainerType string
% Name string
%EndEventDef
%EventDef PajeDefineEntityValue 3
% Alias string
% Type string
% Name string
% Color color
%EndEventDef
%EventDef PajeCreateContainer 4
% Time date
% Alias string
% Type string
% Container string
% Name string
%EndEventDef
%EventDef PajeDestroyContainer 5
% Time date
% Type string
% Name string
%EndEventDef
%EventDef PajeSetState 6
% Time date
% Type string
% Container string
% Value string
%EndEventDef
%EventDef PajeStartLink 7
% Time date
% Type string
% Container string
% StartContainer string
% Value string
% Key string
%EndEventDef
%EventDef PajeEndLink 8
% Time date
% Type string
% Container string
% EndContainer string
% Value string
% Key string
%EndEventDef
0 J 0 Job
0 R J Rank
1 S R Activity
2 M J R R Message
3 c S computing "0.8 0.8 0.8"
4 0 j J 0 job
)";

/// Paje cannot escape a quotation mark.
std::string paje_text(std::string_view text) {
  std::string safe = printable(text);
  std::ranges::replace(safe, '"', '\'');
  return '"' + safe + '"';
}

const char* color_of(std::string_view function) {
  const auto has = [&](const char* part) { return function.find(part) != std::string_view::npos; };
  if (has("Wait") || has("Test") || has("robe")) {
    return "0.84 0.37 0";
  }
  if (has("ecv")) {
    return "0.9 0.62 0";
  }
  return has("end") ? "0 0.45 0.7" : "0 0.62 0.45";
}

class Writer {
 public:
  Writer(Timeline& timeline, TextFile& file) : timeline_{timeline}, file_{file} {}

  void write() {
    define();
    double now = 0;
    while (!due_.empty()) {
      const auto [time, rank] = due_.top();
      due_.pop();
      now = std::chrono::duration<double>{time}.count();
      Lane& lane = lanes_[rank];
      lane.inside = !lane.inside;
      lane.inside ? enter(rank, now) : leave(rank, now);
    }
    for (std::size_t rank = 0; rank < lanes_.size(); ++rank) {
      file_.print("5 {:.9f} R r{}\n", now, rank);
    }
    file_.print("5 {:.9f} J j\n", now);
  }

 private:
  struct Lane {
    Timeline::Calls calls;
    const TimedCall* call = nullptr;
    bool inside = false;
  };
  using Due = std::pair<Nanoseconds, Rank>;

  void define() {
    const Trace& trace = timeline_.trace();
    file_.print("{}", preamble);
    for (std::size_t index = 0; const std::string& name : trace.function_names()) {
      file_.print("3 f{} S {} \"{}\"\n", index++, paje_text(name), color_of(name));
    }
    lanes_.reserve(trace.ranks());
    for (Rank rank = 0; rank < trace.ranks(); ++rank) {
      const std::string& node = timeline_.node_names()[timeline_.node_of(rank)];
      file_.print("4 0 r{} R j {}\n", rank,
                  paje_text("rank " + std::to_string(rank) + (node.empty() ? "" : " on " + node)));
      lanes_.push_back({{timeline_, rank}});
      fetch(rank);
    }
  }

  void fetch(Rank rank) {
    Lane& lane = lanes_[rank];
    lane.call = lane.calls.next();
    if (lane.call != nullptr) {
      due_.emplace(lane.call->start, rank);
    }
  }

  void enter(Rank rank, double now) {
    const TimedCall& call = *lanes_[rank].call;
    file_.print("6 {:.9f} S r{} f{}\n", now, rank, call.function);
    for (const Exchange& exchange : call.started) {
      if (exchange.message != 0 && exchange.call.operation == Operation::send) {
        file_.print("7 {:.9f} M j r{} tag-{} {}\n", now, rank, exchange.call.tag, exchange.message);
      }
    }
    due_.emplace(call.end, rank);
  }

  void leave(Rank rank, double now) {
    for (const Exchange& exchange : lanes_[rank].call->completed) {
      if (exchange.message != 0 && exchange.call.operation == Operation::receive) {
        file_.print("8 {:.9f} M j r{} tag-{} {}\n", now, rank, exchange.call.tag, exchange.message);
      }
    }
    const Nanoseconds end = lanes_[rank].call->end;
    fetch(rank);
    if (lanes_[rank].call != nullptr && lanes_[rank].call->start > end) {
      file_.print("6 {:.9f} S r{} c\n", now, rank);
    }
  }

  Timeline& timeline_;
  TextFile& file_;
  std::vector<Lane> lanes_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
};

}  // namespace

void write_paje(const Trace& trace, const Job& job) {
  StagedOutput output{job.output, StagedOutput::Kind::file};
  Timeline timeline{trace, job};
  TextFile file{output.path()};
  Writer{timeline, file}.write();
  file.close();
  output.commit();
  job.remarks.say("Paje shows calls and point-to-point messages, without sizes or communicators");
}

}  // namespace gapsim::formats
