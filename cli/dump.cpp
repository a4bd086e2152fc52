#include <fmt/core.h>

#include <numeric>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "sim/base/text.hpp"
#include "sim/trace/call_text.hpp"
#include "sim/trace/measured_cursor.hpp"

namespace gapsim::cli {
namespace {

struct Arguments {
  std::string trace;
  std::vector<std::string> ranks;
};

/// Ranks in the order given, as "3" or "0-7,12"; all of them if none is.
std::vector<Rank> chosen_ranks(const std::vector<std::string>& lists, Rank ranks) {
  std::vector<Rank> chosen(lists.empty() ? ranks : 0);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (const std::string& list : lists) {
    const std::optional<std::vector<Rank>> named = from_ranges(list, ranks);
    if (!named) {
      throw InputError{{"--rank"},
                       fmt::format("'{}' does not name ranks of this trace", printable(list)),
                       fmt::format("give ranks from 0 to {}, as in '0' or '0-3,8'", ranks - 1)};
    }
    chosen.insert(chosen.end(), named->begin(), named->end());
  }
  return chosen;
}

/// The earliest return of MPI_Init, from which times are shown.
Nanoseconds origin_of(const Trace& trace) {
  Nanoseconds origin = Nanoseconds::max();
  for (Rank rank = 0; trace.measured() && rank < trace.ranks(); ++rank) {
    if (MeasuredCursor cursor{trace, rank}; cursor.next() != nullptr) {
      origin = std::min(origin, cursor.end());
    }
  }
  return origin;
}

ExitStatus run(const Arguments& arguments) {
  const std::unique_ptr<const Trace> trace = load_trace(arguments.trace);
  const std::vector<Rank> ranks = chosen_ranks(arguments.ranks, trace->ranks());
  const Nanoseconds origin = origin_of(*trace);
  std::string text = fmt::format("{:>6} {:>8} {:>13} ", "rank", "record",
                                 trace->counts_flops() ? "flops_before" : "ns_before");
  text += trace->measured() ? fmt::format("{:>14} {:>11}  call\n", "start_ns", "ns_in") : " call\n";
  for (const Rank rank : ranks) {
    MeasuredCursor cursor{*trace, rank};
    while (const Call* call = cursor.next()) {
      const auto out = std::back_inserter(text);
      fmt::format_to(out, "{:>6} {:>8} {:>13} ", rank, cursor.number(), cursor.compute().count());
      if (trace->measured()) {
        fmt::format_to(out, "{:>14} {:>11} ", (cursor.start() - origin).count(),
                       (cursor.end() - cursor.start()).count());
      }
      const std::string words = arguments_text(*call);
      fmt::format_to(out, " {}{}{}\n", printable(trace->name_of(*call)), words.empty() ? "" : " ",
                     words);
      if (text.size() >= count(64_KiB)) {
        print(text);
        text.clear();
      }
    }
  }
  print(text);
  return ExitStatus::success;
}

}  // namespace

Command dump_command() {
  auto arguments = std::make_shared<Arguments>();
  return {"dump",
          "Print a trace's records, one a line",
          "  gapsim dump trace/ | less\n"
          "  gapsim dump trace/ --rank 0-3,8",
          {trace_argument(arguments->trace),
           {"-r,--rank", &arguments->ranks, "RANKS", "Only these ranks, as in 0-3,8"}},
          [arguments] { return run(*arguments); }};
}

}  // namespace gapsim::cli
