// Writes the JSON trace events that Perfetto opens: a process for each node, a thread for each
// rank, a slice for each call, and a flow for each message. Times are in microseconds.

#include <nlohmann/json.hpp>

#include "sim/base/staged_output.hpp"
#include "sim/convert/text_output.hpp"
#include "sim/convert/timeline.hpp"

namespace gapsim::formats {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

double microseconds(Nanoseconds time) {
  return std::chrono::duration<double, std::micro>{time}.count();
}

std::string arguments_of(const TimedCall& call) {
  if (call.started.empty()) {
    return "";
  }
  const Call& first = call.started.front().call;
  if (is_collective(first.operation)) {
    return fmt::format(R"(,"args":{{"bytes":{}}})", count(first.bytes));
  }
  return fmt::format(R"(,"args":{{"{}":{},"tag":{},"bytes":{}}})",
                     first.operation == Operation::send ? "to" : "from", first.peer, first.tag,
                     count(first.bytes));
}

void write_flows(TextFile& file, const std::string& track, const TimedCall& call) {
  const auto flow = [&](const char* phase, const Exchange& exchange, Nanoseconds time) {
    file.print(",\n{{\"ph\":{},{},\"ts\":{:.3f},\"id\":{},\"cat\":\"mpi\",\"name\":\"message\"}}",
               phase, track, microseconds(time), exchange.message);
  };
  for (const Exchange& exchange : call.started) {
    if (exchange.message != 0 && exchange.call.operation == Operation::send) {
      flow(R"("s")", exchange, call.start);
    }
  }
  for (const Exchange& exchange : call.completed) {
    if (exchange.message != 0 && exchange.call.operation == Operation::receive) {
      // A flow binds to the slice around it, which no longer holds its own end.
      flow(R"("f","bp":"e")", exchange, std::max(call.start, call.end - 1ns));
    }
  }
}

}  // namespace

void write_perfetto(const Trace& trace, const Job& job) {
  StagedOutput output{job.output, StagedOutput::Kind::file};
  Timeline timeline{trace, job};
  TextFile file{output.path()};
  std::vector<std::string> names;
  for (const std::string& name : trace.function_names()) {
    names.push_back(json_text(name));
  }
  // Perfetto takes thread 0 for a kernel's idle task, and a process's own number for its main
  // thread.
  const auto process_of = [&](std::size_t node) { return trace.ranks() + 1 + node; };
  file.print(R"({{"displayTimeUnit":"ns","traceEvents":[)");
  for (std::size_t node = 0; const std::string& name : timeline.node_names()) {
    file.print(R"({}{{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
               node == 0 ? "\n" : ",\n", process_of(node), json_text(name.empty() ? "job" : name));
    ++node;
  }
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    const std::string track =
        fmt::format(R"("pid":{},"tid":{})", process_of(timeline.node_of(rank)), rank + 1);
    file.print(",\n{{\"ph\":\"M\",{},\"name\":\"thread_name\",\"args\":{{\"name\":\"rank {}\"}}}}",
               track, rank);
    Timeline::Calls calls{timeline, rank};
    while (const TimedCall* call = calls.next()) {
      file.print(",\n{{\"ph\":\"X\",{},\"ts\":{:.3f},\"dur\":{:.3f},\"name\":{}{}}}", track,
                 microseconds(call->start), microseconds(call->end - call->start),
                 names[call->function], arguments_of(*call));
      write_flows(file, track, *call);
    }
    job.report_rank_done(rank, trace.ranks());
  }
  file.print("\n]}}\n");
  file.close();
  output.commit();
  job.remarks.say("Perfetto shows calls and point-to-point messages, without communicators");
}

}  // namespace gapsim::formats
