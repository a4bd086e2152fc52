#pragma once

#include "sim/mpi/observer.hpp"
#include "sim/platform/noise.hpp"

namespace gapsim {

/// Draws each computation's noise from the seed, the rank and the record alone, so that one seed
/// gives every platform the same luck.
class NoisePacer final : public Pacer {
 public:
  NoisePacer(const Noise& noise, std::uint64_t seed);

  Duration compute_time(Rank rank, CallNumber record, Duration start, Duration usual) override;

 private:
  Noise noise_;
  std::uint64_t seed_;
  double detour_span_;  ///< The logarithm of the longest over the shortest.
  double mean_detour_;  ///< In seconds.
};

}  // namespace gapsim
