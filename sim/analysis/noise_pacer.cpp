#include "sim/analysis/noise_pacer.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "sim/generate/script.hpp"

namespace gapsim {
namespace {

/// A generator that costs nothing to seed.
struct CountingBits {
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return workloads::mix(seed, drawn++); }

  std::uint64_t seed = 0;
  std::uint64_t drawn = 0;
};

/// Its mean is 1, and its standard deviation the jitter.
double jitter_factor(const Noise& noise, CountingBits& bits) {
  switch (noise.distribution) {
    case Noise::Distribution::normal:
      return std::normal_distribution{1.0, noise.jitter}(bits);
    case Noise::Distribution::uniform:
      return 1 + noise.jitter * std::sqrt(3.0) * std::uniform_real_distribution{-1.0, 1.0}(bits);
    case Noise::Distribution::exponential:
      return 1 + noise.jitter * (std::exponential_distribution{1.0}(bits)-1);
    case Noise::Distribution::lognormal:
      break;
  }
  const double variance = std::log1p(noise.jitter * noise.jitter);
  return std::lognormal_distribution{-variance / 2, std::sqrt(variance)}(bits);
}

}  // namespace

NoisePacer::NoisePacer(const Noise& noise, std::uint64_t seed)
    : noise_{noise},
      seed_{workloads::mix(0, seed)},
      detour_span_{std::log(to_seconds(noise.longest_detour) / to_seconds(Noise::shortest_detour))},
      mean_detour_{to_seconds(Noise::shortest_detour) *
                   (detour_span_ > 0 ? std::expm1(detour_span_) / detour_span_ : 1)} {}

Duration NoisePacer::compute_time(Rank rank, CallNumber record, Duration /*start*/,
                                  Duration usual) {
  if (usual == Duration::zero()) {
    return usual;
  }
  CountingBits bits{
      workloads::mix(workloads::mix(seed_, static_cast<std::uint64_t>(rank)), record)};
  double seconds = to_seconds(usual);
  if (noise_.jitter > 0) {
    seconds *= std::max(jitter_factor(noise_, bits), 0.0);
  }
  const double expected = seconds * noise_.detour_share / (1 - noise_.detour_share) / mean_detour_;
  if (expected > 0) {
    // Detours come at random, with lengths spread evenly over the orders of magnitude. A sample
    // stands for the many of a long computation, with its spread narrowed to theirs.
    const auto detours = static_cast<double>(std::poisson_distribution<long>{expected}(bits));
    const double drawn = std::min(detours, 64.0);
    double lost = 0;
    for (int detour = 0; detour < drawn; ++detour) {
      lost += to_seconds(Noise::shortest_detour) *
              std::exp(detour_span_ * std::uniform_real_distribution{}(bits));
    }
    seconds += drawn == 0 ? 0
                          : detours * mean_detour_ +
                                (lost - drawn * mean_detour_) * std::sqrt(detours / drawn);
  }
  constexpr double longest_seconds = 8e6;
  return from_seconds(std::min(seconds, longest_seconds));
}

}  // namespace gapsim
