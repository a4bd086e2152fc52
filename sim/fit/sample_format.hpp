#pragma once

// What the benchmark and the fit agree on. Standard library only, since the benchmark is built on
// machines that have nothing else. docs/calibration.md describes the format.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gapsim::fit {

constexpr std::string_view samples_signature = "# gapsim-samples ";
constexpr int samples_version = 1;
constexpr std::string_view samples_heading = "scope,experiment,bytes,count,pause_s,at_s,seconds";
constexpr std::string_view fact_prefix = "# ";

/// Launchers label, tag and mix their ranks' output, so the benchmark marks each line of its own.
constexpr std::string_view sample_marker = "@gapsim-sample ";
constexpr std::string_view progress_marker = "@gapsim-progress ";

enum class Scope : std::uint8_t { between_nodes, within_node };
constexpr std::array<std::string_view, 2> scope_names{"between", "within"};

/// In the four probes one side is held up for `pause`, and the other got on without it if it took
/// less time than that.
enum class Experiment : std::uint8_t {
  round_trip,        ///< A message there and back.
  send,              ///< MPI_Send to a waiting receiver.
  isend,             ///< The MPI_Isend call alone.
  post,              ///< The MPI_Irecv call alone.
  receive,           ///< MPI_Recv of a message that has arrived.
  train,             ///< `count` messages in a row, and an empty reply.
  paced_train,       ///< The same, computing for `pause` after each send.
  unmatched_send,    ///< Probe: the receiver is inside MPI, but posts no receive.
  unattended_send,   ///< Probe: the receiver sleeps, and has posted no receive.
  sender_asleep,     ///< Probe: MPI_Recv while the sender sleeps after MPI_Isend.
  receiver_asleep,   ///< Probe: MPI_Send while the receiver sleeps after MPI_Irecv.
  flood_sent,        ///< When send number `count` of a long train returned.
  flood_received,    ///< When its receive returned.
  fan_out,           ///< To `count` peers at once, until the last has it.
  fan_out_first,     ///< Until the first has it.
  fan_in,            ///< From `count` peers at once.
  exchange,          ///< Both ways at once.
  pairs,             ///< `count` unrelated pairs at once.
  shared_interface,  ///< `count` pairs between the same two nodes.
  self_copy,         ///< A message from a rank to itself.
  reduce,            ///< Adding one buffer of doubles to another.
};
constexpr std::array<std::string_view, 21> experiment_names{"round_trip",
                                                            "send",
                                                            "isend",
                                                            "post",
                                                            "receive",
                                                            "train",
                                                            "paced_train",
                                                            "unmatched_send",
                                                            "unattended_send",
                                                            "sender_asleep",
                                                            "receiver_asleep",
                                                            "flood_sent",
                                                            "flood_received",
                                                            "fan_out",
                                                            "fan_out_first",
                                                            "fan_in",
                                                            "exchange",
                                                            "pairs",
                                                            "shared_interface",
                                                            "self_copy",
                                                            "reduce"};
static_assert(experiment_names.size() == static_cast<std::size_t>(Experiment::reduce) + 1);

constexpr std::string_view name_of(Scope scope) {
  return scope_names[static_cast<std::size_t>(scope)];
}

constexpr std::string_view name_of(Experiment experiment) {
  return experiment_names[static_cast<std::size_t>(experiment)];
}

/// One timing. Times are in seconds.
struct Sample {
  Scope scope{};
  Experiment experiment{};
  std::int64_t bytes = 0;
  int count = 1;
  double pause = 0;
  double at = 0;  ///< Since the calibration began.
  double seconds = 0;

  [[nodiscard]] constexpr bool ended_during_pause() const { return seconds < pause; }
};

}  // namespace gapsim::fit
