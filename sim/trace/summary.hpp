#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/progress.hpp"
#include "sim/trace/trace.hpp"

namespace gapsim {

/// A sum over ranks, which can exceed what a Duration holds.
using RankSeconds = std::chrono::duration<double>;

struct FunctionSummary {
  std::string name;
  std::uint64_t calls = 0;
  Bytes sent{};        ///< In point-to-point messages.
  RankSeconds time{};  ///< Measured.
  std::uint64_t unmodelled_calls = 0;
  RankSeconds unmodelled_time{};
};

struct PhaseSummary {
  std::uint64_t calls = 0;
  RankSeconds time{};  ///< Measured, or else the computation alone.
};

/// What a trace's records add up to.
struct TraceSummary {
  std::vector<FunctionSummary> functions;  ///< Those that were called, most time or calls first.
  std::uint64_t calls = 0;
  std::uint64_t p2p_messages = 0;  ///< Less those cancelled or sent to MPI_PROC_NULL.
  Bytes p2p_bytes{};
  /// What simulators count: sends, receives and computations. Collectives are not among them.
  std::uint64_t operations = 0;
  /// From the first return of MPI_Init to the last entry into MPI_Finalize.
  std::optional<Nanoseconds> measured;
  RankSeconds compute{};  ///< In units of 1e9 flops if the trace counts flops.
  RankSeconds tracer{};
  std::map<std::int32_t, PhaseSummary> phases;  ///< Empty if the program marked none.
};

/// Reads every record, and so checks the whole trace.
TraceSummary summarize(const Trace& trace, const Progress& progress = {});

struct HostSummary {
  std::string name;
  std::vector<Rank> ranks;
  std::vector<std::int32_t> cpus;  ///< Those open to any of its ranks.
  bool bound = true;               ///< No two of its ranks share a CPU.
  // Of its first rank's clock, against the reference.
  Nanoseconds clock_offset{};
  Nanoseconds clock_error{};
  double clock_drift = 0;
};

/// In order of first appearance. Empty if no hosts were recorded.
std::vector<HostSummary> summarize_hosts(const Trace& trace);

struct CommunicatorShape {
  int size = 0;
  int remote_size = 0;
  std::vector<std::int32_t> dimensions;
  std::vector<std::int32_t> periodic;
  bool graph = false;

  friend auto operator<=>(const CommunicatorShape&, const CommunicatorShape&) = default;
};

/// How many communicators of each shape the program made.
std::map<CommunicatorShape, std::uint64_t> summarize_communicators(const Trace& trace);

}  // namespace gapsim
