#pragma once

#include <optional>

#include "sim/engine/scenario.hpp"

namespace gapsim {

/// Joules, of the nodes that hold ranks and the links that carry data.
struct Energy {
  double base = 0;
  double computing = 0;
  double polling = 0;
  double copying = 0;
  double links = 0;

  [[nodiscard]] double dynamic() const { return computing + polling + copying + links; }
  [[nodiscard]] double total() const { return base + dynamic(); }
};

struct MeteredPrediction {
  Prediction prediction;
  std::optional<Energy> energy;  ///< Only if the platform gives power.
};

bool has_power(const Platform& platform);

/// Replays, and adds up the energy. `options` must have no observer.
MeteredPrediction replay_with_energy(const Scenario& scenario, ReplayOptions options = {});

}  // namespace gapsim
