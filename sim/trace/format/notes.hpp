#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "sim/trace/format/call.hpp"
#include "sim/trace/format/encoding.hpp"

namespace gapsim {

/// The names behind Call::function. One rank writes them for the whole trace.
struct FunctionNames {
  std::vector<std::string> names;
};

/// A fact about the whole run, such as "command" or "mpi_library".
struct Property {
  std::string key;
  std::string value;
};

/// With the value "flops", one stored nanosecond of computation stands for one flop.
constexpr const char* work_property = "work";

/// Where the rank ran.
struct Host {
  std::string name;
  std::vector<std::int32_t> cpus;  ///< Those that it was allowed to run on.
};

/// At `local`, the reference clock read `local + offset`, give or take `error`.
struct ClockOffset {
  Nanoseconds local{};
  Nanoseconds offset{};
  Nanoseconds error{};
};

/// Defines a communicator for the whole trace. One member writes it.
struct Communicator {
  CommunicatorId id{};
  std::vector<Rank> members;
  std::vector<Rank> remote_members;      ///< The other group of an intercommunicator.
  std::vector<std::int32_t> dimensions;  ///< Of a Cartesian topology.
  std::vector<std::int32_t> periodic;    ///< 1 or 0 for each dimension.
};

/// The rank's own edges in a graph topology.
struct Neighbors {
  CommunicatorId communicator{};
  std::vector<Rank> sources;
  std::vector<Rank> destinations;
};

/// How a non-blocking call turned out, learnt after it was appended: a wildcard's match, or a
/// cancellation. The reader applies it, so a replay knows the outcome when the call starts.
struct Outcome {
  CallNumber call = 0;
  Rank peer = no_rank;
  std::int32_t tag = 0;
  Bytes bytes{};
  bool cancelled = false;

  [[nodiscard]] Call applied_to(Call posted) const;
};

/// A program or library in the rank's memory, which turns Call::site into a place in a file.
struct Module {
  std::string path;
  std::uint64_t base = 0;  ///< What the loader added to the file's addresses.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Everything in a trace that is not a call. The order is stored in traces: append only.
using Note = std::variant<FunctionNames, Property, Host, ClockOffset, Communicator, Neighbors,
                          Outcome, Module>;

void encode(const Note& note, Encoder& out);
Note decode_note(Decoder& in);

}  // namespace gapsim
