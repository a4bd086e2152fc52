#include "sim/trace/summary.hpp"

#include <algorithm>
#include <set>

#include "sim/trace/measured_cursor.hpp"

namespace gapsim {
namespace {

std::uint64_t calls_in(const Call& call) {
  if (has(call.flags, Flag::continued) || call.operation == Operation::tracer) {
    return 0;
  }
  return call.operation == Operation::poll ? call.values[0] : 1;
}

bool sends(const Call& call) {
  return (call.operation == Operation::send || call.operation == Operation::sendrecv) &&
         call.peer != no_rank && !has(call.flags, Flag::cancelled);
}

bool receives(const Call& call) {
  if (call.operation == Operation::sendrecv) {
    return call.values[0] != no_rank;
  }
  const bool claims = call.operation == Operation::probe && call.request != blocking;
  return (call.operation == Operation::receive || claims) && call.peer != no_rank &&
         !has(call.flags, Flag::cancelled);
}

class Tally {
 public:
  explicit Tally(const Trace& trace) : trace_{trace} {
    for (const std::string& name : trace.function_names()) {
      summary_.functions.push_back({.name = name});
    }
  }

  void add_rank(Rank rank) {
    MeasuredCursor cursor{trace_, rank};
    PhaseSummary* phase = &summary_.phases[0];
    while (const Call* call = cursor.next()) {
      // The run starts as the first record, MPI_Init, returns.
      const bool first = cursor.number() == 0;
      start_ = first ? std::min(start_, cursor.end()) : start_;
      end_ = std::max(end_, cursor.end());
      const Nanoseconds duration = first ? 0ns : cursor.end() - cursor.start();
      add(*call, cursor.compute(), duration);
      phase->calls += calls_in(*call);
      phase->time += cursor.compute() + duration;
      if (call->operation == Operation::phase) {
        phase = &summary_.phases[call->tag];
      }
    }
  }

  TraceSummary finish() && {
    if (trace_.measured() && start_ <= end_) {
      summary_.measured = end_ - start_;
    }
    if (summary_.phases.size() == 1) {
      summary_.phases.clear();
    }
    std::erase_if(summary_.functions, [](const FunctionSummary& function) {
      return function.calls == 0 && function.unmodelled_calls == 0;
    });
    std::ranges::stable_sort(summary_.functions, std::greater{}, [](const auto& function) {
      return std::pair{function.time, function.calls};
    });
    return std::move(summary_);
  }

 private:
  void add(const Call& call, Nanoseconds compute, Nanoseconds duration) {
    FunctionSummary& function = summary_.functions[call.function];
    function.calls += calls_in(call);
    summary_.calls += calls_in(call);
    summary_.compute += compute;
    summary_.operations += (compute > 0ns ? 1 : 0) + (receives(call) ? 1 : 0);
    (call.operation == Operation::tracer ? summary_.tracer : function.time) += duration;
    if (sends(call)) {
      ++summary_.operations;
      ++summary_.p2p_messages;
      summary_.p2p_bytes += call.bytes;
      function.sent += call.bytes;
    }
    if (call.operation == Operation::unmodelled) {
      ++function.unmodelled_calls;
      function.unmodelled_time += Nanoseconds{call.values[0]};
    }
  }

  const Trace& trace_;
  TraceSummary summary_;
  Nanoseconds start_ = Nanoseconds::max();
  Nanoseconds end_ = Nanoseconds::min();
};

HostSummary new_host(const RankNotes& notes) {
  const ClockMap clock{notes.clock_offsets};
  HostSummary host{
      .name = notes.host.name, .clock_offset = clock.offset(), .clock_drift = clock.drift()};
  for (const ClockOffset& offset : notes.clock_offsets) {
    host.clock_error = std::max(host.clock_error, offset.error);
  }
  return host;
}

}  // namespace

TraceSummary summarize(const Trace& trace, const Progress& progress) {
  Tally tally{trace};
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    tally.add_rank(rank);
    if (progress) {
      progress((rank + 1.0) / trace.ranks());
    }
  }
  return std::move(tally).finish();
}

std::vector<HostSummary> summarize_hosts(const Trace& trace) {
  const std::vector<std::int32_t> nodes = trace.recorded_nodes();
  std::vector<HostSummary> hosts;
  for (Rank rank = 0; rank < std::ssize(nodes); ++rank) {
    const RankNotes& notes = trace.notes(rank);
    if (nodes[rank] == std::ssize(hosts)) {
      hosts.push_back(new_host(notes));
    }
    HostSummary& host = hosts[nodes[rank]];
    host.ranks.push_back(rank);
    host.cpus.insert(host.cpus.end(), notes.host.cpus.begin(), notes.host.cpus.end());
  }
  for (HostSummary& host : hosts) {
    std::ranges::sort(host.cpus);
    const auto repeated = std::ranges::unique(host.cpus);
    host.bound = repeated.empty() && !host.cpus.empty();
    host.cpus.erase(repeated.begin(), repeated.end());
  }
  return hosts;
}

std::map<CommunicatorShape, std::uint64_t> summarize_communicators(const Trace& trace) {
  std::set<CommunicatorId> graphs;
  for (Rank rank = 0; rank < trace.ranks(); ++rank) {
    for (const Neighbors& neighbors : trace.notes(rank).neighbors) {
      graphs.insert(neighbors.communicator);
    }
  }
  std::map<CommunicatorShape, std::uint64_t> shapes;
  const auto first_made = static_cast<std::size_t>(CommunicatorId::self) + 1;
  for (std::size_t number = first_made; number < trace.communicators().size(); ++number) {
    const Communicators::Entry& entry = trace.communicators()[CommunicatorId{number}];
    ++shapes[{entry.group->size(), entry.remote == nullptr ? 0 : entry.remote->size(),
              entry.dimensions, entry.periodic, graphs.contains(CommunicatorId{number})}];
  }
  return shapes;
}

}  // namespace gapsim
