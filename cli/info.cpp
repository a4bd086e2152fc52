#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "sim/base/text.hpp"
#include "sim/trace/summary.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string trace;
  bool json = false;
};

constexpr std::size_t most_hosts_shown = 16;

double stored_bytes_per_call(const Trace& trace, const TraceSummary& summary) {
  return static_cast<double>(count(trace.stored_size())) /
         static_cast<double>(std::max<std::uint64_t>(summary.calls, 1));
}

std::vector<Rank> unfinished_ranks(const Trace& trace) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    if (!trace.extent(rank).finished) {
      ranks.push_back(rank);
    }
  }
  return ranks;
}

/// Of the time that all ranks ran; zero if that was not measured.
double percent_of_run(RankSeconds time, const Trace& trace, const TraceSummary& summary) {
  const RankSeconds run = RankSeconds{summary.measured.value_or(0ns)} * trace.ranks();
  return run > 0s ? 100 * time / run : 0;
}

std::string topology_of(const CommunicatorShape& shape) {
  if (shape.dimensions.empty()) {
    return shape.graph ? "graph" : "";
  }
  return fmt::format("Cartesian {}, periodic {}", fmt::join(shape.dimensions, "x"),
                     fmt::join(shape.periodic, ","));
}

class Report {
 public:
  Report(const Trace& trace, const TraceSummary& summary) : trace_{trace}, summary_{summary} {}

  [[nodiscard]] std::string text() const {
    return overview().text(0) + section("Calls", functions()) +
           section("Not modelled: a replay gives these no time", unmodelled()) +
           section("Phases", phases()) + section("Hosts", hosts()) +
           section("Communicators besides the world", communicators());
  }

 private:
  static std::string section(std::string_view title, const Table& table) {
    return table.empty() ? "" : fmt::format("\n{}\n{}", title, table.text());
  }

  [[nodiscard]] std::string per_rank(RankSeconds time) const {
    const double seconds = time.count() / trace_.ranks();
    if (trace_.counts_flops()) {
      return fmt::format("{:.4g} flops", seconds * 1e9);
    }
    return seconds < 1e6 ? to_text(from_seconds(seconds)) : fmt::format("{:.0f} s", seconds);
  }

  [[nodiscard]] std::string share_of(RankSeconds time) const {
    return summary_.measured ? fmt::format("{:.1f}%", percent_of_run(time, trace_, summary_)) : "";
  }

  [[nodiscard]] std::string mean_and_share(RankSeconds time) const {
    return per_rank(time) + " a rank" + (summary_.measured ? ", " + share_of(time) : "");
  }

  [[nodiscard]] Table overview() const {
    Table table{"", ""};
    const Rank spawned = trace_.ranks() - trace_.launched_ranks();
    table.add({"Ranks", with_commas(trace_.ranks()) +
                            (spawned > 0 ? ", " + with_commas(spawned) + " of them spawned" : "")});
    if (!trace_.complete()) {
      table.add({"Incomplete", "the recording stops before MPI_Finalize on ranks " +
                                   as_ranges(unfinished_ranks(trace_))});
    }
    table.add({"Run time", summary_.measured ? to_text(*summary_.measured) : "not measured"});
    table.add({"Computation", mean_and_share(summary_.compute)});
    if (summary_.tracer > 0s) {
      table.add({"Tracer's work", mean_and_share(summary_.tracer)});
    }
    table.add({"MPI calls", with_commas(summary_.calls)});
    table.add({"Point-to-point",
               counted(summary_.p2p_messages, "message") + ", " + to_text(summary_.p2p_bytes)});
    table.add({"Stored", fmt::format("{}, {:.2f} bytes a call", to_text(trace_.stored_size()),
                                     stored_bytes_per_call(trace_, summary_))});
    for (const auto& [key, value] : trace_.properties()) {
      table.add({key, value});
    }
    return table;
  }

  [[nodiscard]] Table functions() const {
    const bool timed = summary_.measured.has_value();
    Table table{"function", ">calls", ">sent", timed ? ">time a rank" : "", timed ? ">of run" : ""};
    for (const FunctionSummary& function : summary_.functions) {
      table.add({function.name, with_commas(function.calls),
                 function.sent > 0_B ? to_text(function.sent) : "",
                 timed ? per_rank(function.time) : "", share_of(function.time)});
    }
    return table;
  }

  [[nodiscard]] Table unmodelled() const {
    Table table{"function", ">calls", ">time a rank", summary_.measured ? ">of run" : ""};
    for (const FunctionSummary& function : summary_.functions) {
      if (function.unmodelled_calls > 0) {
        table.add({function.name, with_commas(function.unmodelled_calls),
                   per_rank(function.unmodelled_time), share_of(function.unmodelled_time)});
      }
    }
    return table;
  }

  [[nodiscard]] Table phases() const {
    Table table{">phase", ">calls", ">time a rank", summary_.measured ? ">of run" : ""};
    for (const auto& [number, phase] : summary_.phases) {
      table.add({std::to_string(number), with_commas(phase.calls), per_rank(phase.time),
                 share_of(phase.time)});
    }
    return table;
  }

  [[nodiscard]] Table hosts() const {
    Table table{"host", "ranks", "CPUs", "binding", ">clock offset", ">within", ">drift"};
    const std::vector<HostSummary> all = summarize_hosts(trace_);
    for (const HostSummary& host : std::span{all}.first(std::min(all.size(), most_hosts_shown))) {
      const char* binding = host.bound ? "own CPUs" : "shared CPUs";
      // Clocks that count from boot may be further apart than a Duration reaches.
      table.add({host.name, as_ranges(host.ranks), as_ranges(host.cpus),
                 host.cpus.empty() ? "unknown" : binding,
                 fmt::format("{:.6f} s", RankSeconds{host.clock_offset}.count()),
                 to_text(host.clock_error), fmt::format("{:.2f} ppm", host.clock_drift * 1e6)});
    }
    if (all.size() > most_hosts_shown) {
      table.add({fmt::format("and {} more", all.size() - most_hosts_shown), "see --json"});
    }
    return table;
  }

  [[nodiscard]] Table communicators() const {
    Table table{">count", ">ranks", "topology"};
    for (const auto& [shape, number] : summarize_communicators(trace_)) {
      const std::string remote =
          shape.remote_size > 0 ? " + " + with_commas(shape.remote_size) : "";
      table.add({with_commas(number), with_commas(shape.size) + remote, topology_of(shape)});
    }
    return table;
  }

  const Trace& trace_;
  const TraceSummary& summary_;
};

void add_layout(Json& object, const Trace& trace) {
  object["hosts"] = Json::array();
  for (const HostSummary& host : summarize_hosts(trace)) {
    object["hosts"].push_back({{"name", host.name},
                               {"ranks", host.ranks},
                               {"cpus", host.cpus},
                               {"bound", host.bound},
                               {"clock_offset_seconds", RankSeconds{host.clock_offset}.count()},
                               {"clock_error_seconds", RankSeconds{host.clock_error}.count()},
                               {"clock_drift_ppm", host.clock_drift * 1e6}});
  }
  object["communicators"] = Json::array();
  for (const auto& [shape, number] : summarize_communicators(trace)) {
    object["communicators"].push_back({{"count", number},
                                       {"size", shape.size},
                                       {"remote_size", shape.remote_size},
                                       {"dimensions", shape.dimensions},
                                       {"periodic", shape.periodic},
                                       {"graph", shape.graph}});
  }
}

Json to_json(const Trace& trace, const TraceSummary& summary) {
  Json object{{"ranks", trace.ranks()},
              {"complete", trace.complete()},
              {"measured_seconds",
               summary.measured ? Json(RankSeconds{*summary.measured}.count()) : Json()},
              {"calls", Json::object()},
              {"p2p_messages", summary.p2p_messages},
              {"p2p_bytes", count(summary.p2p_bytes)},
              {"operations", summary.operations},
              {trace.counts_flops() ? "compute_flops" : "compute_rank_seconds",
               summary.compute.count() * (trace.counts_flops() ? 1e9 : 1)},
              {"tracer_rank_seconds", summary.tracer.count()},
              {"stored_bytes", count(trace.stored_size())},
              {"stored_bytes_per_call", stored_bytes_per_call(trace, summary)},
              {"unfinished_ranks", unfinished_ranks(trace)},
              {"properties", trace.properties()},
              {"unmodelled", Json::object()},
              {"phases", Json::array()}};
  for (const FunctionSummary& function : summary.functions) {
    object["calls"][function.name] = function.calls;
    if (function.unmodelled_calls > 0) {
      const double percent = percent_of_run(function.unmodelled_time, trace, summary);
      object["unmodelled"][function.name] = {
          {"calls", function.unmodelled_calls},
          {"rank_seconds", function.unmodelled_time.count()},
          {"percent", summary.measured ? Json(percent) : Json()}};
    }
  }
  for (const auto& [number, phase] : summary.phases) {
    object["phases"].push_back(
        {{"phase", number}, {"calls", phase.calls}, {"rank_seconds", phase.time.count()}});
  }
  add_layout(object, trace);
  return object;
}

ExitStatus run(const Arguments& arguments) {
  const std::unique_ptr<const Trace> trace = load_trace(arguments.trace);
  const TraceSummary summary = summarize(*trace, ProgressBar{"reading"}.callback());
  if (arguments.json) {
    print_json(to_json(*trace, summary));
  } else {
    print(Report{*trace, summary}.text());
  }
  return ExitStatus::success;
}

}  // namespace

Command info_command() {
  auto arguments = std::make_shared<Arguments>();
  return {
      "info",
      "Check a trace and summarise what it holds",
      "  gapsim info trace/\n"
      "  gapsim info trace/ --json",
      {trace_argument(arguments->trace), {"--json", &arguments->json, "", "Print one JSON object"}},
      [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
