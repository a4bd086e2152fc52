#pragma once

#include "sim/fit/behaviour.hpp"
#include "sim/platform/transport.hpp"

namespace gapsim::fit {

/// Fewer sizes cannot tell a latency from a bandwidth.
constexpr std::size_t fewest_sizes = 6;

/// The parameters under which a simulated ping-pong takes as long as the measured one. Overheads
/// and gaps come from their own experiments and L is what remains, so nothing counts twice.
Transport fit_transport(const Timings& timings, const Behaviour& behaviour);

/// Median relative errors; absent where nothing was measured.
struct FitQuality {
  double round_trip = 0;  ///< At sizes left out of a second fit.
  std::optional<double> send_overhead;
  std::optional<double> receive_overhead;
  std::optional<double> train;  ///< Of the time per message, a cross-check of g and G.
  double scatter = 0;           ///< The interquartile range of repeats, over their median.
};

FitQuality judge_fit(const Timings& timings, const Behaviour& behaviour,
                     const Transport& transport);

inline Bytes to_bytes(double size) { return Bytes{static_cast<std::uint64_t>(size)}; }

/// The time between messages of a long train: the slowest of sender, interface and receiver.
Duration train_pace(const Transport& transport, Bytes size);

}  // namespace gapsim::fit
